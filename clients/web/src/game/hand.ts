import { batch, effect, signal } from "@preact/signals";
import { type Gesture, meaningOf, needsWasteCard } from "./gestures";
import type { Session } from "./session";
import { cardsLeft, type Spot } from "./table";

/** Long enough for a card that has just arrived to be painted before a waiting tap takes it. */
const GLIMPSE_MS = 20;

/** Turns the player's gestures into moves, in order, however far the server lags. */
export class Hand {
  readonly lifted = signal<Spot | null>(null);
  /** A new object each time, so that the same card can shake twice. */
  readonly refused = signal<{ spot: Spot; why: string } | null>(null);
  private waiting: (Gesture | "undo")[] = [];

  constructor(private readonly session: Session) {}

  /** Follows the session until the returned function is called. */
  follow(): () => void {
    const stops = [
      this.session.refusal.subscribe(() => {
        this.waiting = [];
      }),
      this.session.version.subscribe(() => {
        this.lifted.value = null;
        this.refused.value = null;
      }),
      effect(() => {
        if (this.session.table.value && this.waiting.length) {
          setTimeout(() => this.work(), GLIMPSE_MS);
        }
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  make(gesture: Gesture | "undo"): void {
    this.waiting.push(gesture);
    this.work();
  }

  putDown(): void {
    this.lifted.value = null;
  }

  private work(): void {
    while (this.waiting[0] && this.settle(this.waiting[0])) this.waiting.shift();
  }

  /** False if the gesture has to wait for the server. */
  private settle(gesture: Gesture | "undo"): boolean {
    const { session } = this;
    const table = session.table.value;
    if (session.game.value.status !== "playing" || cardsLeft(table) === 0) return true;
    if (gesture === "undo") {
      if (session.moves.value > 0) session.move("undo");
      return true;
    }
    if (session.undoing.value || needsWasteCard(gesture, table, this.lifted.value)) return false;

    const { move, lift, refusal } = meaningOf(gesture, table, this.lifted.value);
    batch(() => {
      this.lifted.value = lift ?? null;
      this.refused.value = refusal ? { spot: gesture.spot, why: refusal } : null;
      if (move) session.move(move);
    });
    return true;
  }
}
