import { Client, type Listener, play } from "pyramid-solitaire-client";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Polling } from "../../../typescript/src/polling";
import { seededRandom, snapshotOf, tableWith } from "./fixtures";
import { Session } from "./session";
import { initialState } from "./state";

const START = tableWith("KD KH 6H 7S 5C 8H KC", "JC 7D KS");
const MOVES = ["KD", "KH", "6H+7S", "5C+8H", "draw", "draw"];

type Mishap = "lost request" | "lost answer" | 429 | 503 | null;

/** A fake server behind `fetch`, which checks move versions as the real one does. */
function scene(mishap: () => Mishap = () => null, delayMs = () => 20) {
  const seen = { log: [] as string[], reads: 0, working: true };
  const race = { code: "R", status: "running", players: [] };
  const game = () => ({
    ...snapshotOf(seen.log.reduce(play, START), seen.log.length),
    race_code: "R",
  });
  const refuse = (code: string, status: number, more = {}) =>
    Response.json({ code, status, detail: code, ...more }, { status });

  function answer(url: string, body?: string): Response {
    if (!body) return Response.json(url.includes("/races/") ? race : game());
    const { move, version } = JSON.parse(body);
    if (version === seen.log.length) seen.log.push(move);
    if (seen.log[version] === move) return Response.json(game());
    return refuse("stale_version", 409, { game: game() });
  }

  vi.stubGlobal("fetch", async (url: string, { body }: { body?: string }) => {
    if (!body) seen.reads++;
    await new Promise((wake) => setTimeout(wake, delayMs()));
    const fate = mishap();
    if (typeof fate === "number") return refuse("later", fate, { retry_after_s: 30 });
    const response = fate === "lost request" ? null : answer(url, body);
    if (fate) throw new TypeError("Failed to fetch");
    return response;
  });

  let listener: Listener | undefined;
  const client = new Client("http://localhost");
  const polling = new Polling(
    client,
    (message) => listener?.pushed(message),
    (working) => {
      seen.working = working;
    },
  );
  const listen = (one: Listener) => {
    listener = one;
    one.opened();
    return () => {};
  };
  const session = new Session(
    { listen, send: polling.send.bind(polling) },
    client.games.resign,
    initialState(game()),
  );
  return { seen, race, polling, session };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("each move is made once and in order, whatever is slow, lost or put off", async () => {
  const mishaps: Mishap[] = [null, null, null, "lost request", "lost answer", 429, 503];
  for (let seed = 1; seed <= 30; seed++) {
    const random = seededRandom(seed);
    const { seen, polling, session } = scene(
      () => mishaps[random(mishaps.length)] ?? null,
      () => random(400),
    );
    for (const move of MOVES) {
      session.move(move);
      await vi.advanceTimersByTimeAsync(random(300));
    }
    let waitUntilSent = false;
    void session.waitUntilSent().then(() => {
      waitUntilSent = true;
    });
    while (!waitUntilSent) await vi.advanceTimersToNextTimerAsync();
    expect([seen.log, session.refusal.value]).toEqual([MOVES, null]);
    polling.stop();
  }
});

test("moves behind a stale one never land on a position that the player has not seen", async () => {
  const { seen, session } = scene();
  seen.log.push("KC");
  for (const move of MOVES) session.move(move);
  await vi.advanceTimersByTimeAsync(5000);
  expect([seen.log, session.refusal.value?.code]).toEqual([["KC"], "stale_version"]);
  session.move("KH");
  await vi.advanceTimersByTimeAsync(100);
  expect(seen.log).toEqual(["KC", "KH"]);
});

test("a racer reads at most 90 times a minute, and no more once the page is left", async () => {
  const { seen, polling, session } = scene();
  polling.send({ type: "watch", race_code: "R" });
  seen.log.push("KC");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(session.version.value).toBe(1);
  expect(seen.reads).toBeGreaterThan(60);
  expect(seen.reads).toBeLessThanOrEqual(90);

  session.close();
  polling.send({ type: "unwatch", race_code: "R" });
  seen.reads = 0;
  await vi.advanceTimersByTimeAsync(60_000);
  expect(seen.reads).toBe(0);
});

test("a read that is refused for its rate waits as long as it is told, and says so", async () => {
  let fate: Mishap = 429;
  const { seen } = scene(() => fate);
  await vi.advanceTimersByTimeAsync(29_000);
  expect([seen.reads, seen.working]).toEqual([1, false]);
  fate = null;
  await vi.advanceTimersByTimeAsync(32_000);
  expect(seen.working).toBe(true);
});

test("nothing more is sent once the socket has taken over", async () => {
  const { seen, polling, session } = scene();
  for (const move of MOVES) session.move(move);
  polling.stop();
  await vi.advanceTimersByTimeAsync(60_000);
  expect([seen.log, seen.reads]).toEqual([["KD"], 1]);
});
