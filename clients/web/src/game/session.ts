import { batch, computed, signal } from "@preact/signals";
import {
  cardsLeft,
  type Game,
  isStuck,
  PLACES,
  Refusal,
  type ServerMessage,
  type Transport,
  type Trouble,
} from "pyramid-solitaire-client";
import { after, learn } from "./known";
import { isOnDeviceOnly, isUnsent, type QueuedMove, type State } from "./state";
import { Stopwatch } from "./stopwatch";

/** A long queue goes up a part at a time, so that the socket's rate limit lets most of it by. */
const MOST_IN_FLIGHT = 40;
export const MAX_LOG_ENTRIES = 5000;

/**
 * One game, as the server last told it plus the moves still on their way.
 *
 * Each move names the version it was made on, so the whole queue can be sent again after any
 * failure: the server applies a move once, and refuses one whose position has changed.
 */
export class Session {
  readonly state;
  readonly stopwatch;
  /** Why the server last turned moves down. They are off the table again by then. */
  readonly refusal = signal<Refusal | null>(null);
  /** The server is there but cannot take moves now; they are kept, and sent again. */
  readonly stalled = signal(false);
  /** Called before the game's first move. Nothing is sent until what it answers has settled. */
  beforeFirstMove?: () => Promise<void> | undefined;
  private held = false;
  /** Replies to what was sent in an earlier round no longer matter. */
  private round = 0;
  private sent = new Set<number>();
  private retry?: ReturnType<typeof setTimeout>;
  private readonly stopListening: () => void;

  readonly game = computed(() => this.state.value.game);
  readonly unsent = computed(() => isUnsent(this.state.value));
  /** A push may show a move before its own reply takes it off the queue. */
  private readonly ahead = computed(() => {
    const { game, queue } = this.state.value;
    const open = game.status === "playing";
    return queue.filter(({ version }) => open && version >= game.version).map(({ move }) => move);
  });
  readonly table = computed(() => this.ahead.value.reduce(after, this.state.value.known).table);
  readonly version = computed(() => this.game.value.version + this.ahead.value.length);
  readonly moves = computed(() =>
    this.ahead.value.reduce((sum, move) => sum + (move === "undo" ? -1 : 1), this.game.value.moves),
  );
  /** An undo is on its way that only the server can work out. */
  readonly undoing = computed(() => {
    let depth = this.state.value.known.past.length;
    return this.ahead.value.some((move) => {
      depth += move === "undo" ? -1 : 1;
      return depth < 0;
    });
  });
  /** The game as it will be once the server has everything. Its times are still the server's. */
  readonly shown = computed((): Game => {
    const { game, resignation } = this.state.value;
    if (game.status !== "playing" || !(this.ahead.value.length || resignation)) return game;
    const cleared = PLACES - cardsLeft(this.table.value);
    const stuck = !this.undoing.value && isStuck(this.table.value);
    let end_reason = resignation && "resigned";
    if (stuck && game.kind !== "practice") end_reason = "stuck";
    if (cleared === PLACES) end_reason = "cleared";
    return {
      ...game,
      status: end_reason ? (cleared === PLACES ? "won" : "lost") : "playing",
      end_reason,
      stuck,
      cleared,
      moves: this.moves.value,
      assisted: game.assisted || this.ahead.value.includes("undo"),
    };
  });

  constructor(
    private readonly transport: Transport,
    private readonly sendResignation: (id: string) => Promise<Game>,
    state: State,
  ) {
    this.state = signal(state);
    this.stopwatch = new Stopwatch(state.playedMs);
    this.stopListening = transport.listen({
      opened: () => this.resend(),
      pushed: (message) => message.type === "game" && this.accept(message.game),
    });
  }

  get id(): string {
    return this.game.peek().id;
  }

  move(move: string): void {
    const version = this.version.value;
    const preparing = version === 0 && this.beforeFirstMove?.();
    if (preparing) {
      this.held = true;
      void preparing.finally(() => {
        this.held = false;
        this.resend();
      });
    }
    const { queue, clearedMs } = this.state.value;
    const atMs = Math.max(this.stopwatch.ms, queue.at(-1)?.atMs ?? 0);
    const clears = move.split("+").some((card) => this.table.value.pyramid.includes(card));
    this.change({
      queue: [...queue, { move, version, atMs }],
      clearedMs: clears ? atMs : clearedMs,
    });
    this.sendQueue();
  }

  /** Takes a snapshot from anywhere, unless it is older than what is known. */
  accept(game: Game): void {
    const { game: before, known } = this.state.value;
    if (game.id !== before.id || game.version < before.version) return;
    if (game.status === "waiting" && before.status !== "waiting") return;
    const between = this.ahead.value.slice(0, game.version - before.version);
    this.change({ game, known: learn(known, between, game) });
  }

  /** Goes on as another game with the same cards, such as the server's copy of an offline one. */
  become(game: Game, rest: Partial<State> = {}): void {
    this.unwatch();
    this.change({ game, generation: this.state.value.generation + 1, ...rest });
    this.resend();
  }

  /** Takes over what another tab has made of this game, as far as that is ahead. */
  adopt(theirs: State): void {
    const ours = this.state.value;
    if (theirs.generation < ours.generation) return;
    this.stopwatch.ms = Math.max(this.stopwatch.ms, theirs.playedMs);
    if (theirs.generation > ours.generation) {
      this.become(theirs.game, theirs);
      return;
    }
    const lead =
      theirs.game.version - ours.game.version || theirs.known.past.length - ours.known.past.length;
    const next = Math.max(this.version.value, theirs.game.version);
    const more = theirs.queue.filter(({ version }) => version >= next);
    this.change({
      ...(lead > 0 && { game: theirs.game, known: theirs.known }),
      queue: [...ours.queue, ...more],
      resignation: ours.resignation === "sent" ? "sent" : theirs.resignation,
      clearedMs: Math.max(ours.clearedMs ?? 0, theirs.clearedMs ?? 0) || null,
    });
    this.sendQueue();
  }

  /** Resolves once the server has every move made so far, and any resignation. */
  async drained(): Promise<void> {
    let stop = () => {};
    await new Promise<void>((resolve) => {
      stop = this.unsent.subscribe((unsent) => unsent || resolve());
    });
    stop();
  }

  /** It follows the moves already made, and goes only once the server is seen to answer. */
  resign(): void {
    if (this.shown.value.status !== "playing") return;
    this.change({ resignation: "wished" });
    if (!this.state.value.queue.length) this.resend();
  }

  keepPlaying(): void {
    if (this.state.value.resignation === "wished") this.change({ resignation: null });
  }

  close(): void {
    this.round++;
    clearTimeout(this.retry);
    this.stopListening();
    this.unwatch();
  }

  private change(change: Partial<State>): void {
    this.state.value = { ...this.state.value, ...change };
  }

  private get silent(): boolean {
    return this.held || isOnDeviceOnly(this.game.peek());
  }

  private unwatch(): void {
    if (!isOnDeviceOnly(this.game.peek()))
      this.transport.send({ type: "unwatch", game_id: this.id });
  }

  /** Watching comes first, since it lifts the block that a `stale_version` leaves. */
  private resend(): void {
    const round = ++this.round;
    clearTimeout(this.retry);
    this.stalled.value = false;
    this.sent.clear();
    if (this.silent) return;
    this.transport.send({ type: "watch", game_id: this.id }, (reply) =>
      this.answered(round, reply),
    );
    this.sendQueue();
  }

  private sendQueue(): void {
    if (this.silent || this.stalled.peek()) return;
    const { round } = this;
    for (const queued of this.state.peek().queue.slice(0, MOST_IN_FLIGHT)) {
      const { move, version } = queued;
      if (this.sent.has(version)) continue;
      this.sent.add(version);
      this.transport.send({ type: "move", game_id: this.id, move, version }, (reply) =>
        this.answered(round, reply, queued),
      );
    }
  }

  private answered(round: number, reply: ServerMessage, queued?: QueuedMove): void {
    if (round !== this.round) return;
    batch(() => {
      if (reply.type === "error") this.refused(reply.error, queued !== undefined);
      if (reply.type !== "game") return;
      this.accept(reply.game);
      if (queued) this.change({ queue: this.state.value.queue.filter((one) => one !== queued) });
      this.sendQueue();
      if (this.unsent.value && !this.state.value.queue.length) this.finishResigning(round);
    });
  }

  private finishResigning(round: number): void {
    this.change({ resignation: "sent" });
    this.sendResignation(this.id).then(
      (game) => this.accept(game),
      (refusal: Refusal) => round === this.round && this.refused(refusal.problem, false),
    );
  }

  private refused(problem: Trouble, ofMove: boolean): void {
    const refusal = new Refusal(problem);
    const { game, queue } = this.state.value;
    this.round++;
    if (refusal.passing) {
      this.stalled.value = true;
      this.retry = setTimeout(() => this.resend(), refusal.retryAfterMs);
      return;
    }
    // The server deletes a deal on which it has had no move for a day. The moves can be imported.
    const swept = refusal.code === "not_found" && game.kind === "practice" && game.version === 0;
    if (swept && game.seed && queue.length) {
      this.become({ ...game, offline: true });
      return;
    }
    this.change({ queue: [], resignation: null });
    this.refusal.value = refusal;
    if (problem.game) this.accept(problem.game);
    if (ofMove) this.resend();
  }
}
