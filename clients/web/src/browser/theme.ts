import { effect } from "@preact/signals";
import { preferences } from "./preferences";

/** Keeps the page, and the browser's own bar, in the chosen colours. */
export function followTheme(): void {
  const root = document.documentElement;
  const paint = () => {
    root.dataset.theme = preferences.value.theme;
    root.classList.toggle("four-colours", preferences.value.fourColours);
    document
      .querySelector("meta[name=theme-color]")
      ?.setAttribute("content", getComputedStyle(root).backgroundColor);
  };
  effect(paint);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);
}
