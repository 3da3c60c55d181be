import { batch, effect, signal } from "@preact/signals";
import { cardsLeft, type Spot } from "pyramid-solitaire-client";
import { type Gesture, meaningOf, needsWasteCard } from "./gestures";
import { MAX_LOG_ENTRIES, type Session } from "./session";

/** Long enough for a card that has just arrived to be painted before a waiting tap takes it. */
const GLIMPSE_MS = 20;

/** Turns the player's gestures into moves, in order, however far the server lags. */
export class Hand {
  readonly lifted = signal<Spot | null>(null);
  /** A new object each time, so that the same card can shake twice. */
  readonly refused = signal<{ spot: Spot; why: string } | null>(null);
  private waiting: (Gesture | "undo")[] = [];

  constructor(
    private readonly session: Session,
    /** Told what each gesture came to. */
    private readonly onOutcome?: (outcome: "draw" | "removal" | "refusal" | "win") => void,
  ) {}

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
    if (session.shown.value.status !== "playing") return true;
    if (session.version.value >= MAX_LOG_ENTRIES) {
      this.refused.value = { spot: "stock", why: "A game has at most 5,000 moves and undos." };
      return true;
    }
    if (gesture === "undo") {
      if (session.moves.value === 0) return true;
      session.move("undo");
      this.onOutcome?.("draw");
      return true;
    }
    if (session.undoing.value || needsWasteCard(gesture, table, this.lifted.value)) return false;

    const { move, lift, refusal } = meaningOf(gesture, table, this.lifted.value);
    batch(() => {
      this.lifted.value = lift ?? null;
      this.refused.value = refusal ? { spot: gesture.spot, why: refusal } : null;
      if (move) session.move(move);
    });
    if (refusal) this.onOutcome?.("refusal");
    else if (cardsLeft(session.table.value) === 0) this.onOutcome?.("win");
    else if (move) this.onOutcome?.(gesture.spot === "stock" ? "draw" : "removal");
    return true;
  }
}
