"""Localist against distributed codes: the same animals, with a unit each or as patterns of traits."""

from typing import Any, Literal

from app.fields import setting
from app.lab.experiments.design import Condition, Design, epochs_setting, repeats_setting
from app.lab.experiments.training import new_run
from app.lab.experiments.variation import Variation, Varied
from app.lab.studies.settings import HiddenUnits, Several, Share, hidden_setting, one_layer, seed_setting
from app.runs.library import Library
from app.runs.snapshot import Snapshot

CODES = ("localist", "distributed")


class Codes(Design):
    kind: Literal["codes"] = "codes"
    damage: Several[Share] = setting(
        [0.1, 0.2, 0.3, 0.5, 0.7, 0.9], "Links cut", "The shares of links to cut after training.", main=True
    )
    repeats: int = repeats_setting(30, "Networks", "How many are trained with each code.")
    hidden: HiddenUnits = hidden_setting(0)
    epochs: int = epochs_setting(200, "How long each network trains.")
    seed: int = seed_setting()

    title = "Localist and distributed codes"
    summary = "Is this animal dangerous? Test two codes on animals they have never met, and under damage."

    def conditions(self, library: Library) -> list[Condition]:
        vary = [{"setting": "lesion.links", "values": sorted({0.0, *self.damage})}]
        how = Variation.model_validate({"vary": vary, "repeats": self.repeats, "epochs": self.epochs})
        model = {"kind": "backprop", "hidden": one_layer(self.hidden)}
        runs = {
            code: new_run(library, model=model, data={"name": f"danger-{code}"}, seed=self.seed)
            for code in CODES
        }
        return [
            condition
            for code, run in runs.items()
            for condition in Varied(library, run, how, inspect=_beliefs).conditions({"code": code})
        ]


def _beliefs(now: Snapshot) -> dict[str, Any]:
    """For each animal: whether it is new, whether it is dangerous, and the network's output."""
    dataset = now.run.dataset
    outputs = now.run.model.predict(now.state, dataset.inputs)[:, 0].round(4)
    facts = zip(dataset.is_test.tolist(), dataset.targets[:, 0].tolist(), outputs.tolist(), strict=True)
    return dict(zip(dataset.about.labels or [], facts, strict=True))
