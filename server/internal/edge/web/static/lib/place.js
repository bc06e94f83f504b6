// Keeps the reader's place on each page of the tab's history, so that Back returns to it.

import { pause } from "./timing.js";

/** @param {() => boolean} isSettled Whether the page on the screen is the one that the address names. */
export function rememberPlaces(isSettled) {
  history.scrollRestoration = "manual";
  let timer = 0;
  const save = () => {
    clearTimeout(timer);
    if (isSettled()) history.replaceState({ top: scrollY, height: document.documentElement.scrollHeight }, "");
  };
  addEventListener("click", save, { capture: true });
  addEventListener("scroll", () => {
    // Browsers limit how often the history may be written.
    clearTimeout(timer);
    timer = setTimeout(save, 200);
  });
}

/** Goes to the saved place, after loading as much of a long list as there was. Reports whether there is one. @param {AbortSignal} signal */
export async function returnToPlace(signal) {
  const place = history.state;
  if (!place) return false;
  const { documentElement: page } = document;
  for (let height = 0; height < page.scrollHeight && page.scrollHeight < place.height - 100 && !signal.aborted;) {
    height = page.scrollHeight;
    /** @type {HTMLElement | undefined} */
    const more = [...document.querySelectorAll(".more:not([hidden]) > button")]
      .map((each) => /** @type {HTMLElement} */ (each))
      .at(-1);
    more?.click();
    while (more?.ariaBusy === "true") await pause(20);
  }
  if (!signal.aborted) scrollTo(0, place.top);
  return true;
}
