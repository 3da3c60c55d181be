import type {
  ClientMessage,
  Listener,
  Problem,
  ServerMessage,
  Transport,
} from "pyramid-solitaire-client";
import { play, tableOf } from "pyramid-solitaire-client";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { seededRandom, snapshotOf, tableWith } from "./fixtures";
import { InputQueue } from "./input";
import { Session } from "./session";
import { initialState } from "./state";

const START = tableWith("KD KH 6H 7S 5C 8H 2C", "JC 7D KS");

/** A fake server that the test steps by hand. It checks move versions as the real one does. */
class SlowTransport implements Transport {
  readonly log: string[] = [];
  readonly requests: (() => void)[] = [];
  readonly replies: (() => void)[] = [];
  unavailable = false;
  private blocked = false;
  private listener?: Listener;

  get game() {
    return snapshotOf(this.log.reduce(play, START), this.log.length);
  }

  listen(listener: Listener) {
    this.listener = listener;
    listener.opened();
    return () => {};
  }

  send(message: ClientMessage, onReply?: (reply: ServerMessage) => void) {
    this.requests.push(() => {
      const reply = this.answer(message);
      this.replies.push(() => onReply?.(reply));
    });
  }

  reconnect() {
    this.requests.length = this.replies.length = 0;
    this.blocked = false;
    this.listener?.opened();
  }

  settle() {
    do {
      for (const step of [...this.requests.splice(0), ...this.replies.splice(0)]) step();
      vi.runAllTimers();
    } while (this.requests.length + this.replies.length);
  }

  private answer(message: ClientMessage): ServerMessage {
    const refuse = (code: string, status: number, more = {}): ServerMessage => ({
      type: "error",
      error: { code, status, detail: code, ...more } as Problem,
    });
    if (this.unavailable) return refuse("unavailable", 503);
    if (message.type !== "move") this.blocked = false;
    else if (!this.blocked && message.version === this.log.length) {
      this.log.push(message.move);
      const { game } = this;
      this.replies.push(() => this.listener?.pushed({ type: "game", game }));
    } else if (this.blocked || this.log[message.version] !== message.move) {
      this.blocked = true;
      return refuse("stale_version", 409, { game: this.game });
    }
    return { type: "game", game: this.game };
  }
}

function startSession() {
  const transport = new SlowTransport();
  const session = new Session(
    transport,
    async () => ({ ...transport.game, status: "lost" }),
    initialState(transport.game),
  );
  const input = new InputQueue(session);
  input.connect();
  return { transport, session, input };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a removal shows before any answer, and a drawn card stays face down", () => {
  const { session, input } = startSession();
  input.enqueue({ spot: 21 });
  input.enqueue({ spot: "stock" });
  expect(session.table.value.pyramid[21]).toBeNull();
  expect(session.table.value.waste).toEqual([null]);
  expect(session.moves.value).toBe(2);
});

test("the same taps make the same game through any delays, reconnects and outages", () => {
  const taps = [21, "stock", 27, "stock", 23, "waste", 25, "stock", "waste", 22, "stock"] as const;
  const moves = ["KD", "draw", "2C+JC", "draw", "6H+7D", "5C+8H", "draw", "KS", "KH", "draw"];
  for (let seed = 1; seed <= 300; seed++) {
    const random = seededRandom(seed);
    const { transport, session, input } = startSession();
    const faults = [
      () => transport.requests.shift()?.(),
      () => transport.requests.shift()?.(),
      () => transport.replies.shift()?.(),
      () => transport.replies.shift()?.(),
      () => vi.advanceTimersByTime(random(1500)),
      () => random(3) === 0 && transport.reconnect(),
      () => Object.assign(transport, { unavailable: random(3) === 0 }),
    ];
    for (const spot of taps) {
      input.enqueue({ spot });
      for (let left = random(12); left > 0; left--) faults[random(faults.length)]?.();
    }
    transport.unavailable = false;
    transport.settle();
    expect(transport.log, `seed ${seed}`).toEqual(moves);
    expect(session.table.value).toEqual(tableOf(transport.game));
    expect(session.refusal.value).toBeNull();
  }
});

test("moves on a position that has changed are all dropped, and play goes on", () => {
  const { transport, session, input } = startSession();
  transport.settle();
  transport.log.push("KH");
  for (const spot of [21, "stock", 27] as const) input.enqueue({ spot });
  transport.settle();
  expect(session.refusal.value?.code).toBe("stale_version");
  expect(session.table.value).toEqual(tableOf(transport.game));

  input.enqueue({ spot: 25 });
  transport.settle();
  expect(transport.log).toEqual(["KH", "5C+8H"]);
});

test("an older snapshot never replaces a newer one", () => {
  const { transport, session, input } = startSession();
  const old = transport.game;
  input.enqueue({ spot: 21 });
  transport.settle();
  session.accept(old);
  expect(session.game.value.version).toBe(1);
});

test("resigning waits for the moves already made", async () => {
  const { transport, session, input } = startSession();
  input.enqueue({ spot: 21 });
  session.resign();
  transport.settle();
  await session.waitUntilSent();
  expect(session.game.value).toMatchObject({ status: "lost", moves: 1 });
});
