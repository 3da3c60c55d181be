import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

const STEPS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The button nearest to `from`, by a `cost` of the way there; Infinity rules one out. */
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

/** Keeps focus near a card that is removed. Returns the handler for arrow keys. */
export function useBoardFocus(board: RefObject<HTMLElement | null>) {
  // Read while rendering, when the card that is about to go is still in the page.
  const focused = document.activeElement;
  const was = board.current?.contains(focused) ? focused?.getBoundingClientRect() : undefined;

  useLayoutEffect(() => {
    if (!was || focused?.isConnected || !board.current) return;
    const free = board.current.querySelectorAll<HTMLElement>(".place.free");
    (nearest(free, was, Math.hypot) ?? board.current).focus({ preventScroll: true });
  });

  return (event: KeyboardEvent) => {
    const step = STEPS[event.key];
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
