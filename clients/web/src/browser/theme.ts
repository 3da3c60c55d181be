import { effect } from "@preact/signals";
import { preferences } from "./preferences";

/** Applies the chosen theme to the page and to the browser's toolbar. */
export function syncTheme(): void {
  const root = document.documentElement;
  const apply = () => {
    root.dataset.theme = preferences.value.theme;
    root.classList.toggle("four-colours", preferences.value.fourColours);
    document
      .querySelector("meta[name=theme-color]")
      ?.setAttribute("content", getComputedStyle(root).backgroundColor);
  };
  effect(apply);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", apply);
}
