import { useRef } from "preact/hooks";
import type { Spot } from "pyramid-solitaire-client";
import { type Layout, overlap } from "./layout";

/** A finger wobbles; less than this does not pick a card up. */
const SLOP_PX = 9;
/** A hurried tap slides. Within this share of a card's width it still means that card. */
const TAP_SLIDE = 0.35;
/** The click that follows a lifted pointer comes within this time. */
const ECHO_MS = 400;

/** A second tap this soon, and this near, is a bounce. Quick play is five or six taps a second. */
const BOUNCE = { ms: 130, px: 16 };

interface Rules {
  layout: Layout;
  /** Cards that can be picked up, and dropped on. */
  playable: readonly Spot[];
  partnersOf(spot: Spot): readonly Spot[];
  onDrag(spot: Spot | null): void;
  onDrop(spot: Spot, onto: Spot): void;
  onTap(spot: Spot): void;
}

/**
 * Tap and drag handlers for a spot. Taps come from pointers, not clicks: a browser sends no click
 * while two fingers are down, as they are when someone races with both thumbs.
 */
export function useGestures({ layout, playable, partnersOf, onDrag, onDrop, onTap }: Rules) {
  const state = useRef({
    grips: new Map<number, { spot: Spot; x: number; y: number }>(),
    dragging: null as number | null,
    liftedAt: -Infinity,
    lastTap: null as PointerEvent | null,
  }).current;
  const elementOf = (event: Event) => event.currentTarget as HTMLElement;

  function travel(event: PointerEvent, spot: Spot) {
    const from = state.grips.get(event.pointerId);
    return from?.spot === spot ? { dx: event.clientX - from.x, dy: event.clientY - from.y } : null;
  }

  function release(event: PointerEvent) {
    state.grips.delete(event.pointerId);
    if (state.dragging !== event.pointerId) return;
    state.dragging = null;
    elementOf(event).style.removeProperty("--drag");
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
    if (onto !== undefined) onDrop(spot, onto);
  }

  /** The first tap has put another card under the finger. The stock's next card is meant. */
  function tap(spot: Spot, event: PointerEvent) {
    const last = state.lastTap;
    const bounced =
      last &&
      event.timeStamp - last.timeStamp < BOUNCE.ms &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < BOUNCE.px;
    if (bounced && spot !== "stock") return;
    state.lastTap = event;
    onTap(spot);
  }

  return (spot: Spot) => ({
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      state.grips.set(event.pointerId, { spot, x: event.clientX, y: event.clientY });
      elementOf(event).setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      const way = travel(event, spot);
      if (!way || !event.buttons || !playable.includes(spot)) return;
      if (state.dragging !== event.pointerId) {
        if (Math.hypot(way.dx, way.dy) < SLOP_PX) return;
        state.dragging = event.pointerId;
        onDrag(spot);
      }
      // Through a CSS variable, so that following the pointer renders nothing.
      elementOf(event).style.setProperty("--drag", `${way.dx}px ${way.dy}px`);
    },
    onPointerUp(event: PointerEvent) {
      const way = travel(event, spot);
      release(event);
      if (!way) return;
      state.liftedAt = event.timeStamp;
      const slid = Math.hypot(way.dx, way.dy) / layout.boxOf(spot).width;
      if (slid < TAP_SLIDE || spot === "stock") tap(spot, event);
      else if (playable.includes(spot)) drop(spot, way.dx, way.dy);
    },
    onPointerCancel: release,
    onKeyDown() {
      state.liftedAt = -Infinity;
    },
    /** For keyboards and screen readers. */
    onClick(event: MouseEvent) {
      if (event.timeStamp - state.liftedAt > ECHO_MS) onTap(spot);
    },
  });
}
