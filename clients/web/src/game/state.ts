import { cardsLeft, type Game } from "pyramid-solitaire-client";
import { after, firstLook, type Known } from "./known";

export interface QueuedMove {
  move: string;
  version: number;
  /** On the practice clock. */
  atMs: number;
}

/** All of a session that outlives its tab. It is stored as it is, so fields are only ever added. */
export interface State {
  /** The id that the game first had here. It stays when the server gives it another. */
  key: string;
  /** Rises each time that happens. */
  generation: number;
  /** As the server last told it. A game that was dealt offline stays at its deal until it is in. */
  game: Game;
  /** As of `game`. */
  known: Known;
  queue: QueuedMove[];
  /** A wish can still be taken back. */
  resignation: "wished" | "sent" | null;
  /** The practice clock, now and at the last removal from the pyramid that was made here. */
  playedMs: number;
  clearedMs: number | null;
}

export const stateOf = (game: Game, playedMs = 0): State => ({
  key: game.id,
  generation: 0,
  game,
  known: firstLook(game),
  queue: [],
  resignation: null,
  playedMs,
  clearedMs: null,
});

/** The server knows nothing of it yet. */
export const isOnDeviceOnly = ({ offline, status }: Game): boolean =>
  Boolean(offline) && status === "playing";

/** Whether the device holds something that the server lacks. */
export const isUnsent = ({ game, queue, resignation }: State): boolean =>
  queue.length > 0 || (resignation !== null && game.status === "playing");

/** As its player sees it: not won or given up, even if the server has yet to hear of that. */
export function isOpen({ game, known, queue, resignation }: State): boolean {
  if (game.status !== "playing" || resignation) return false;
  const ahead = queue.filter(({ version }) => version >= game.version).map(({ move }) => move);
  return cardsLeft(ahead.reduce(after, known).table) > 0;
}
