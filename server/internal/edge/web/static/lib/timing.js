/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Wraps the redrawing of a live page, so that it runs at most once at a time and rests in between, however fast agents write.
 * A failed redraw is tried again, since the page would otherwise stay behind.
 * @param {() => Promise<unknown>} redraw @param {AbortSignal} signal
 */
export function paced(redraw, signal) {
  let [running, due] = [false, false];
  return async () => {
    due = true;
    if (running) return;
    running = true;
    while (due && !signal.aborted) {
      due = false;
      await redraw().catch(() => pause(4000).then(() => (due = true)));
      await pause(1000);
    }
    running = false;
  };
}
