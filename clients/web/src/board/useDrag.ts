import { useRef } from "preact/hooks";
import type { Spot } from "../game/table";
import { type Layout, overlap } from "./layout";

/** A finger wobbles; less than this is still a tap. */
const TAP_SLOP_PX = 9;

interface DragRules {
  layout: Layout;
  /** Cards that can be picked up, and dropped on. */
  playable: readonly Spot[];
  partnersOf(spot: Spot): readonly Spot[];
  onDrag(spot: Spot | null): void;
  onDrop(spot: Spot, onto: Spot): void;
  onTap(spot: Spot): void;
}

/** Pointer handlers for a card. It follows the pointer through CSS variables, not renders. */
export function useDrag({ layout, playable, partnersOf, onDrag, onDrop, onTap }: DragRules) {
  const grip = useRef<{ pointer: number; x: number; y: number; moved: boolean } | null>(null);
  const justDropped = useRef(false);

  function release(element: HTMLElement) {
    grip.current = null;
    element.style.removeProperty("--drag");
    onDrag(null);
  }

  function drop(spot: Spot, dx: number, dy: number) {
    const home = layout.boxOf(spot);
    const held = { ...home, x: home.x + dx, y: home.y + dy };
    const covered = (other: Spot) =>
      overlap(held, layout.boxOf(other)) / (held.width * held.height);
    const under = playable
      .filter((other) => other !== spot && covered(other) > 0.1)
      .sort((a, b) => covered(b) - covered(a));
    const onto = under.find((other) => partnersOf(spot).includes(other)) ?? under[0];
    // A hurried tap slides a little; it still means the card under the finger.
    if (Math.hypot(dx, dy) < home.width * 0.35) onTap(spot);
    else if (onto !== undefined) onDrop(spot, onto);
  }

  return (spot: Spot) => ({
    onPointerDown(event: PointerEvent) {
      justDropped.current = false;
      if (event.button !== 0 || !event.isPrimary || !playable.includes(spot)) return;
      grip.current = { pointer: event.pointerId, x: event.clientX, y: event.clientY, moved: false };
      (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      const from = grip.current;
      if (from?.pointer !== event.pointerId || !event.buttons) return;
      const [dx, dy] = [event.clientX - from.x, event.clientY - from.y];
      if (!from.moved && Math.hypot(dx, dy) < TAP_SLOP_PX) return;
      if (!from.moved) onDrag(spot);
      from.moved = true;
      (event.currentTarget as HTMLElement).style.setProperty("--drag", `${dx}px ${dy}px`);
    },
    onPointerUp(event: PointerEvent) {
      const from = grip.current;
      if (from?.pointer !== event.pointerId) return;
      release(event.currentTarget as HTMLElement);
      justDropped.current = from.moved;
      if (from.moved) drop(spot, event.clientX - from.x, event.clientY - from.y);
    },
    onPointerCancel: (event: PointerEvent) => release(event.currentTarget as HTMLElement),
    onClick(event: MouseEvent) {
      // A drag may end in a click. One from the keyboard has no `detail`, and always counts.
      if (!justDropped.current || event.detail === 0) onTap(spot);
      justDropped.current = false;
    },
  });
}
