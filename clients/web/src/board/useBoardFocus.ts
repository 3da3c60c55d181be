import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const ARROW_DIRECTIONS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The button with the lowest `cost` of its offset from `from`. Infinity excludes a button. */
function nearest(
  buttons: Iterable<HTMLElement>,
  from: DOMRect,
  cost: (dx: number, dy: number) => number,
) {
  return [...buttons]
    .map((button) => {
      const { x, y } = button.getBoundingClientRect();
      return { button, cost: cost(x - from.x, y - from.y) };
    })
    .filter((option) => option.cost < Infinity)
    .sort((a, b) => a.cost - b.cost)[0]?.button;
}

export function focusBoard(): void {
  document.querySelector<HTMLElement>(".board")?.focus({ preventScroll: true });
}

/** Moves focus to the nearest free card when the focused one is removed. Returns a key handler. */
export function useBoardFocus(board: RefObject<HTMLElement | null>) {
  // Read during render, while the card that is being removed is still in the DOM.
  const focused = document.activeElement;
  const focusedRect = board.current?.contains(focused)
    ? focused?.getBoundingClientRect()
    : undefined;

  useLayoutEffect(() => {
    if (!focusedRect || focused?.isConnected || !board.current) return;
    const free = board.current.querySelectorAll<HTMLElement>(".place.free");
    (nearest(free, focusedRect, Math.hypot) ?? board.current).focus({ preventScroll: true });
  });

  return (event: KeyboardEvent) => {
    const step = ARROW_DIRECTIONS[event.key];
    if (!step || !board.current) return;
    event.preventDefault();
    if (event.target === board.current) return board.current.querySelector("button")?.focus();
    const from = (event.target as HTMLElement).getBoundingClientRect();
    nearest(board.current.querySelectorAll<HTMLElement>("button.spot"), from, (dx, dy) => {
      const along = dx * step[0] + dy * step[1];
      return along > 1 ? along + 3 * Math.abs(dx * step[1] + dy * step[0]) : Infinity;
    })?.focus();
  };
}
