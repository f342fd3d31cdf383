// Reads a job as JSON, trains ConvNetJS on it, and prints the seconds taken.

import { json } from "node:stream/consumers";
import convnet from "convnetjs";

const { sizes, batch, rate, epochs, inputs, targets } = await json(process.stdin);
const volumes = inputs.map((row) => new convnet.Vol(row));

const net = new convnet.Net();
net.makeLayers([
  { type: "input", out_sx: 1, out_sy: 1, out_depth: sizes[0] },
  ...sizes.slice(1, -1).map((size) => ({ type: "fc", num_neurons: size, activation: "tanh" })),
  { type: "regression", num_neurons: sizes.at(-1) },
]);
const trainer = new convnet.Trainer(net, { method: "sgd", learning_rate: rate, momentum: 0, batch_size: batch });

function secondsToTrain() {
  const began = performance.now();
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (let row = 0; row < volumes.length; row++) trainer.train(volumes[row], targets[row]);
  }
  return (performance.now() - began) / 1000;
}

secondsToTrain(); // lets the just-in-time compiler do its work first
console.log(secondsToTrain());
