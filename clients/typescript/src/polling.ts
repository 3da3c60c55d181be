import { type Reading, type RestClient, readerOf } from "./reads.js";
import { Refusal } from "./refusal.js";
import type { ClientMessage, ServerMessage, Subject } from "./types.js";

type OnReply = (reply: ServerMessage) => void;
type Move = Extract<ClientMessage, { type: "move" }>;

const RETRY_MS = 1500;
/** Every page follows these, so their failure alone is no reason to alarm anyone. */
const EVENTS = "events";

function nameOf(subject: Subject): string {
  if ("events" in subject) return EVENTS;
  return "game_id" in subject ? subject.game_id : subject.race_code + (subject.tables ? "/" : "");
}

/** Spread out, or all who lost the server together would come back together. */
const pauseAfterFailure = ({ retryAfterMs }: Refusal) =>
  Math.max(retryAfterMs, RETRY_MS) * (1 + Math.random());

const errorOf = ({ problem }: Refusal): ServerMessage => ({ type: "error", error: problem });

const afterFailure = (refusal: Refusal): Reading =>
  refusal.passing ? [[], pauseAfterFailure(refusal)] : [[errorOf(refusal)], null];

/** Carries the socket's messages over REST, for as long as there is no socket. */
export class Polling {
  /** Each watch's way to cut its pause short, by its subject's name. */
  private readonly watches = new Map<string, { wake?(): void }>();
  private readonly moves = new Map<string, [Move, OnReply?][]>();
  private stopped = false;

  constructor(
    private readonly client: RestClient,
    private readonly push: OnReply,
    /** Told whether the page is being kept up to date. */
    private readonly report: (working: boolean) => void,
  ) {}

  get idle(): boolean {
    return [...this.watches.keys()].every((name) => name === EVENTS);
  }

  send(message: ClientMessage, onReply?: OnReply): void {
    if (message.type === "move") this.enqueue(message, onReply);
    if (message.type === "watch") void this.watch(message, onReply);
    if (message.type === "unwatch") this.unwatch(nameOf(message));
  }

  /** Reads everything now, as when the player comes back to the tab. */
  refresh(): void {
    for (const watch of this.watches.values()) watch.wake?.();
  }

  /** Answers that are still to come are dropped, as by a socket that is cut. */
  stop(): void {
    this.stopped = true;
    this.refresh();
    this.watches.clear();
  }

  private async watch(subject: Subject, onReply = this.push): Promise<void> {
    const name = nameOf(subject);
    const read = readerOf(this.client, subject);
    const watch: { wake?(): void } = {};
    const current = () => this.watches.get(name) === watch;
    this.watches.set(name, watch);
    while (current()) {
      const [news, pauseMs] = await read().catch(afterFailure);
      if (!current()) return;
      if (name !== EVENTS) this.report(news.length > 0);
      for (const message of news) {
        onReply(message);
        onReply = this.push;
      }
      if (pauseMs === null) break;
      await new Promise<void>((wake) => {
        const timer = setTimeout(wake, pauseMs);
        watch.wake = () => {
          clearTimeout(timer);
          wake();
        };
      });
    }
    if (current()) this.unwatch(name);
  }

  private unwatch(name: string): void {
    this.watches.delete(name);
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
      const answer = await this.client.games
        .move(game_id, { move, version })
        .catch((no: Refusal) => no);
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
