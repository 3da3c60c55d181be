/** What was on screen at this step of the browser's history. Reload and Back both keep it. */

const PATIENCE_MS = 5000;
/** Safari allows a page 100 changes of its history in ten seconds. */
const SCROLL_REST_MS = 200;

export const recalled = (name: string): unknown => history.state?.[name];

export function note(name: string, value: string | number): void {
  if (recalled(name) !== value) history.replaceState({ ...history.state, [name]: value }, "");
}

/** The browser's own attempt comes too early, while the page's lists are still loading. */
export function keepScrollPositions(): void {
  let restoringUntil = 0;
  let rest: ReturnType<typeof setTimeout>;
  const save = () => performance.now() > restoringUntil && note("scroll", Math.round(scrollY));
  function restore() {
    const top = Number(recalled("scroll") ?? 0);
    if (performance.now() > restoringUntil) return;
    scrollTo(0, top);
    if (Math.abs(scrollY - top) > 1) requestAnimationFrame(restore);
    else restoringUntil = 0;
  }
  function begin() {
    restoringUntil = performance.now() + PATIENCE_MS;
    requestAnimationFrame(restore);
  }
  function giveWay() {
    restoringUntil = 0;
  }
  history.scrollRestoration = "manual";
  addEventListener("popstate", begin);
  addEventListener("click", save, { capture: true });
  addEventListener("scroll", () => {
    clearTimeout(rest);
    rest = setTimeout(save, SCROLL_REST_MS);
  });
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(type, giveWay, { passive: true });
  }
  begin();
}
