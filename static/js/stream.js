// Frames from the server during Play. Only the newest is drawn, so a slow machine never falls behind.

const FORMS = 'hx-target="#sidebar"';

/** Returns a function that closes the stream, after which nothing more is drawn. */
export function openStream(address, { draw, ended, lost }) {
  const source = new EventSource(address);
  let newest = null;
  let request = 0;

  function flush() {
    cancelAnimationFrame(request);
    const frame = newest;
    newest = null;
    return frame && draw(frame);
  }

  source.onmessage = ({ data }) => {
    // The forms come only once, so a frame that carries them is never skipped.
    if (newest?.includes(FORMS)) flush();
    if (newest === null) request = requestAnimationFrame(flush);
    newest = data;
  };
  source.addEventListener("done", async () => {
    source.close();
    await flush();
    ended();
  });
  source.addEventListener("refused", ({ data }) => ended(data));
  source.onerror = lost;

  return () => {
    source.close();
    cancelAnimationFrame(request);
    newest = null;
  };
}
