import { batch, computed, signal } from "@preact/signals";
import type { Transport } from "../api/connection";
import { Refusal } from "../api/refusal";
import type { Game, ServerMessage, Trouble } from "../api/types";
import { play, tableOf } from "./table";

interface QueuedMove {
  move: string;
  version: number;
}

/**
 * One game, as the server last told it plus the moves still on their way.
 *
 * Each move names the version it was made on, so the whole queue can be sent again after any
 * failure: the server applies a move once, and refuses one whose position has changed.
 */
export class Session {
  readonly game;
  /** Why the server last turned moves down. They are off the table again by then. */
  readonly refusal = signal<Refusal | null>(null);
  /** The server is there but cannot take moves now; they are kept, and sent again. */
  readonly stalled = signal(false);
  private readonly queue = signal<QueuedMove[]>([]);
  /** Replies to what was sent in an earlier round no longer matter. */
  private round = 0;
  private retry?: ReturnType<typeof setTimeout>;
  private readonly stopListening: () => void;

  /** A push may show a move before its own reply takes it off the queue. */
  private readonly ahead = computed(() =>
    this.queue.value
      .filter(({ version }) => version >= this.game.value.version)
      .map(({ move }) => move),
  );
  readonly table = computed(() => this.ahead.value.reduce(play, tableOf(this.game.value)));
  readonly version = computed(() => this.game.value.version + this.ahead.value.length);
  readonly undoing = computed(() => this.ahead.value.includes("undo"));
  readonly moves = computed(() =>
    this.ahead.value.reduce((sum, move) => sum + (move === "undo" ? -1 : 1), this.game.value.moves),
  );

  constructor(
    private readonly transport: Transport,
    game: Game,
  ) {
    this.game = signal(game);
    this.stopListening = transport.listen({
      opened: () => this.resend(),
      pushed: (message) => message.type === "game" && this.accept(message.game),
    });
  }

  get id(): string {
    return this.game.peek().id;
  }

  move(move: string): void {
    const queued = { move, version: this.version.value };
    this.queue.value = [...this.queue.value, queued];
    if (!this.stalled.value) this.send(queued);
  }

  /** Takes a snapshot from anywhere, unless it is older than what is known. */
  accept(game: Game): void {
    const known = this.game.value;
    if (game.id !== known.id || game.version < known.version) return;
    if (game.status === "waiting" && known.status !== "waiting") return;
    this.game.value = game;
  }

  /** Resolves once every move made so far has its answer. */
  async drained(): Promise<void> {
    let stop = () => {};
    await new Promise<void>((resolve) => {
      stop = this.queue.subscribe((queue) => queue.length === 0 && resolve());
    });
    stop();
  }

  /** Ends the game through `send`, after the moves already made, unless they have ended it. */
  async resign(send: (id: string) => Promise<Game>): Promise<void> {
    await this.drained();
    if (this.game.value.status === "playing") this.accept(await send(this.id));
  }

  close(): void {
    this.round++;
    clearTimeout(this.retry);
    this.stopListening();
    this.transport.send({ type: "unwatch", game_id: this.id });
  }

  /** Watching comes first, since it lifts the block that a `stale_version` leaves. */
  private resend(): void {
    const round = ++this.round;
    clearTimeout(this.retry);
    this.stalled.value = false;
    this.transport.send({ type: "watch", game_id: this.id }, (reply) =>
      this.answered(round, reply),
    );
    for (const queued of this.queue.peek()) this.send(queued);
  }

  private send(queued: QueuedMove): void {
    const round = this.round;
    this.transport.send({ type: "move", game_id: this.id, ...queued }, (reply) =>
      this.answered(round, reply, queued),
    );
  }

  private answered(round: number, reply: ServerMessage, queued?: QueuedMove): void {
    if (round !== this.round) return;
    batch(() => {
      if (reply.type === "error") this.refused(reply.error, queued !== undefined);
      if (reply.type !== "game") return;
      this.accept(reply.game);
      if (queued) this.queue.value = this.queue.value.filter((other) => other !== queued);
    });
  }

  private refused(problem: Trouble, ofMove: boolean): void {
    const refusal = new Refusal(problem);
    this.round++;
    if (refusal.passing) {
      this.stalled.value = true;
      this.retry = setTimeout(() => this.resend(), refusal.retryAfterMs);
      return;
    }
    this.queue.value = [];
    this.refusal.value = refusal;
    if (problem.game) this.accept(problem.game);
    if (ofMove) this.resend();
  }
}
