import { serverNow } from "./clock";
import { Refusal } from "./refusal";
import { games, races } from "./routes";
import type { ClientMessage, Game, Race, ServerMessage } from "./types";

type OnReply = (reply: ServerMessage) => void;
type Move = Extract<ClientMessage, { type: "move" }>;

/** At most 90 reads a minute, so that a hundred people on one address stay within its limit. */
const PAUSE_MS = { race: 1000, slowRace: 2000, raceGame: 2000, game: 5000, hiddenTab: 10_000 };
/** From here on each read costs the server more, and more people are reading. */
const LARGE_RACE = 20;
const SOONEST_MS = 250;
const RETRY_MS = 1500;

const until = (time: string) => Math.max(Date.parse(time) - serverNow(), SOONEST_MS);
const unlessHidden = (ms: number) => (globalThis.document?.hidden ? PAUSE_MS.hiddenTab : ms);

/** Null when nothing more can happen. */
function pauseAfterGame({ status, started_at, race_code }: Game): number | null {
  if (status === "waiting") return Math.min(until(started_at), PAUSE_MS.raceGame);
  return status === "playing" ? unlessHidden(race_code ? PAUSE_MS.raceGame : PAUSE_MS.game) : null;
}

function pauseAfterRace({ status, players }: Race): number | null {
  if (status === "cancelled") return null;
  const slow = status === "finished" || players.length >= LARGE_RACE;
  return unlessHidden(slow ? PAUSE_MS.slowRace : PAUSE_MS.race);
}

/** Spread out, or all who lost the server together would come back together. */
const pauseAfterFailure = ({ retryAfterMs }: Refusal) =>
  Math.max(retryAfterMs, RETRY_MS) * (1 + Math.random());

const errorOf = ({ problem }: Refusal): ServerMessage => ({ type: "error", error: problem });

/** Carries the socket's messages over REST, for as long as there is no socket. */
export class Polling {
  /** Each watch's way to cut its pause short, by its game's id or race's code. */
  private readonly watches = new Map<string, { wake?(): void }>();
  private readonly moves = new Map<string, [Move, OnReply?][]>();
  private stopped = false;

  constructor(
    private readonly push: OnReply,
    /** Told whether the page is being kept up to date. */
    private readonly report: (working: boolean) => void,
  ) {}

  get idle(): boolean {
    return this.watches.size === 0;
  }

  send(message: ClientMessage, onReply?: OnReply): void {
    if (message.type === "move") this.enqueue(message, onReply);
    if (message.type !== "watch" && message.type !== "unwatch") return;
    const subject = "game_id" in message ? message.game_id : message.race_code;
    if (message.type === "watch") void this.watch(subject, "game_id" in message, onReply);
    else this.unwatch(subject);
  }

  /** Reads everything now, as when the player comes back to the tab. */
  refresh(): void {
    for (const watch of this.watches.values()) watch.wake?.();
  }

  /** Answers that are still to come are dropped, as by a socket that is cut. */
  stop(): void {
    this.stopped = true;
    this.watches.clear();
  }

  private async watch(subject: string, ofGame: boolean, onReply = this.push): Promise<void> {
    const watch: { wake?(): void } = {};
    const current = () => this.watches.get(subject) === watch;
    this.watches.set(subject, watch);
    while (current()) {
      const [reply, pauseMs] = await read(subject, ofGame);
      if (!current()) return;
      this.report(reply !== null);
      if (reply) {
        onReply(reply);
        onReply = this.push;
      }
      if (pauseMs === null) break;
      await new Promise<void>((wake) => {
        watch.wake = wake;
        setTimeout(wake, pauseMs);
      });
    }
    if (current()) this.unwatch(subject);
  }

  private unwatch(subject: string): void {
    this.watches.delete(subject);
    if (this.idle) this.report(true);
  }

  private enqueue(move: Move, onReply?: OnReply): void {
    const queue = this.moves.get(move.game_id);
    if (queue) queue.push([move, onReply]);
    else void this.play(move.game_id, [[move, onReply]]);
  }

  /** One at a time, since requests may overtake each other. */
  private async play(gameId: string, queue: [Move, OnReply?][]): Promise<void> {
    this.moves.set(gameId, queue);
    for (const [move, onReply] of queue) {
      const reply = await this.deliver(move);
      if (!reply) return;
      if (reply.type === "error") {
        // The rest were made on positions that have not come about.
        this.moves.delete(gameId);
        return onReply?.(reply);
      }
      onReply?.(reply);
    }
    this.moves.delete(gameId);
  }

  /** Sent until it is answered, which is safe: the server applies a move once. Null if stopped. */
  private async deliver({ game_id, move, version }: Move): Promise<ServerMessage | null> {
    while (!this.stopped) {
      const answer = await games.move(game_id, { move, version }).catch((no: Refusal) => no);
      if (this.stopped) break;
      const lost = answer instanceof Refusal && answer.status === 0;
      this.report(!lost);
      if (!lost)
        return answer instanceof Refusal ? errorOf(answer) : { type: "game", game: answer };
      await new Promise((wake) => setTimeout(wake, pauseAfterFailure(answer)));
    }
    return null;
  }
}

/** What to tell the watcher, unless the read is to be tried again; and the pause until the next. */
async function read(
  subject: string,
  ofGame: boolean,
): Promise<[ServerMessage | null, number | null]> {
  try {
    if (ofGame) {
      const game = await games.get(subject);
      return [{ type: "game", game }, pauseAfterGame(game)];
    }
    const race = await races.get(subject);
    return [{ type: "race", race }, pauseAfterRace(race)];
  } catch (error) {
    const refusal = error as Refusal;
    return refusal.passing ? [null, pauseAfterFailure(refusal)] : [errorOf(refusal), null];
  }
}
