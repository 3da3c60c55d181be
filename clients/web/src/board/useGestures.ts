import { useRef } from "preact/hooks";
import type { Spot } from "pyramid-solitaire-client";
import { type Layout, overlapArea } from "./layout";

/** A pointer must move this far to start a drag, since fingers wobble. */
const DRAG_THRESHOLD_PX = 9;
/** A pointer that moves less than this share of a card's width still counts as a tap. */
const MAX_TAP_SLIDE = 0.35;
/** A click this soon after `pointerup` belongs to the same tap, and is ignored. */
const SYNTHETIC_CLICK_MS = 400;

/** Two taps this close in time and space count as one. Fast play is five or six taps a second. */
const DOUBLE_TAP = { ms: 130, px: 16 };

interface Options {
  layout: Layout;
  /** The cards that can be dragged or dropped on. */
  playable: readonly Spot[];
  partnersOf(spot: Spot): readonly Spot[];
  onDrag(spot: Spot | null): void;
  onDrop(spot: Spot, onto: Spot): void;
  onTap(spot: Spot): void;
}

/**
 * Returns the tap and drag handlers for a spot. Taps use pointer events, since browsers send no
 * click while two fingers are down, as when someone plays with both thumbs.
 */
export function useGestures({ layout, playable, partnersOf, onDrag, onDrop, onTap }: Options) {
  const state = useRef({
    pointerStarts: new Map<number, { spot: Spot; x: number; y: number }>(),
    dragging: null as number | null,
    pointerUpAt: -Infinity,
    lastTap: null as PointerEvent | null,
  }).current;
  const elementOf = (event: Event) => event.currentTarget as HTMLElement;

  function offsetOf(event: PointerEvent, spot: Spot) {
    const from = state.pointerStarts.get(event.pointerId);
    return from?.spot === spot ? { dx: event.clientX - from.x, dy: event.clientY - from.y } : null;
  }

  function release(event: PointerEvent) {
    state.pointerStarts.delete(event.pointerId);
    if (state.dragging !== event.pointerId) return;
    state.dragging = null;
    elementOf(event).style.removeProperty("--drag");
    onDrag(null);
  }

  function drop(spot: Spot, dx: number, dy: number) {
    const origin = layout.boxOf(spot);
    const dragged = { ...origin, x: origin.x + dx, y: origin.y + dy };
    const overlapShare = (other: Spot) =>
      overlapArea(dragged, layout.boxOf(other)) / (dragged.width * dragged.height);
    const under = playable
      .filter((other) => other !== spot && overlapShare(other) > 0.1)
      .sort((a, b) => overlapShare(b) - overlapShare(a));
    const onto = under.find((other) => partnersOf(spot).includes(other)) ?? under[0];
    if (onto !== undefined) onDrop(spot, onto);
  }

  /** Ignores a double tap, which would hit the card just uncovered. On the stock both taps draw. */
  function tap(spot: Spot, event: PointerEvent) {
    const last = state.lastTap;
    const isDoubleTap =
      last &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP.ms &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP.px;
    if (isDoubleTap && spot !== "stock") return;
    state.lastTap = event;
    onTap(spot);
  }

  return (spot: Spot) => ({
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      state.pointerStarts.set(event.pointerId, { spot, x: event.clientX, y: event.clientY });
      elementOf(event).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      const offset = offsetOf(event, spot);
      if (!offset || !event.buttons || !playable.includes(spot)) return;
      if (state.dragging !== event.pointerId) {
        if (Math.hypot(offset.dx, offset.dy) < DRAG_THRESHOLD_PX) return;
        state.dragging = event.pointerId;
        onDrag(spot);
      }
      // Use a CSS variable, so that following the pointer needs no re-render.
      elementOf(event).style.setProperty("--drag", `${offset.dx}px ${offset.dy}px`);
    },
    onPointerUp(event: PointerEvent) {
      const offset = offsetOf(event, spot);
      release(event);
      if (!offset) return;
      state.pointerUpAt = event.timeStamp;
      const slid = Math.hypot(offset.dx, offset.dy) / layout.boxOf(spot).width;
      if (slid < MAX_TAP_SLIDE || spot === "stock") tap(spot, event);
      else if (playable.includes(spot)) drop(spot, offset.dx, offset.dy);
    },
    onPointerCancel: release,
    onKeyDown() {
      state.pointerUpAt = -Infinity;
    },
    /** For keyboards and screen readers. */
    onClick(event: MouseEvent) {
      if (event.timeStamp - state.pointerUpAt > SYNTHETIC_CLICK_MS) onTap(spot);
    },
  });
}
