import { Client, play } from "pyramid-solitaire-client";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { FakeSocket } from "../../../typescript/tests/fake-socket";
import { seededRandom, snapshotOf, tableWith } from "./fixtures";
import { Session } from "./session";
import { initialState } from "./state";

const START = tableWith("KD KH 6H 7S 5C 8H KC", "JC 7D KS");
const MOVES = ["KD", "KH", "6H+7S", "5C+8H", "draw", "draw"];
const POLLING_STARTS_MS = 2000;

type Fault = "lost request" | "lost answer" | 429 | 503 | null;

/** A fake server behind `fetch`, which checks move versions as the real one does. */
async function startWithoutSocket(nextFault: () => Fault = () => null, delayMs = () => 20) {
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
    const fault = nextFault();
    if (typeof fault === "number") return refuse("later", fault, { retry_after_s: 30 });
    const response = fault === "lost request" ? null : answer(url, body);
    if (fault) throw new TypeError("Failed to fetch");
    return response;
  });

  vi.stubGlobal("WebSocket", FakeSocket);
  const client = new Client("http://localhost");
  const { connection } = client;
  connection.onDown = (down) => {
    seen.working = !down;
  };
  const session = new Session(connection, client.games.resign, initialState(game()));
  await vi.advanceTimersByTimeAsync(POLLING_STARTS_MS);
  return { seen, connection, session };
}

beforeEach(() => {
  vi.useFakeTimers();
  // The client's retry jitter.
  const random = seededRandom(1);
  vi.spyOn(Math, "random").mockImplementation(() => random(1000) / 1000);
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals().restoreAllMocks());

test("each move is made once and in order, whatever is slow, lost or refused", async () => {
  const faults: Fault[] = [null, null, null, "lost request", "lost answer", 429, 503];
  for (let seed = 1; seed <= 30; seed++) {
    const random = seededRandom(seed);
    const { seen, connection, session } = await startWithoutSocket(
      () => faults[random(faults.length)] ?? null,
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
    connection.close();
  }
});

test("moves behind a stale one never land on a position that the player has not seen", async () => {
  const { seen, session } = await startWithoutSocket();
  seen.log.push("KC");
  for (const move of MOVES) session.move(move);
  await vi.advanceTimersByTimeAsync(5000);
  expect([seen.log, session.refusal.value?.code]).toEqual([["KC"], "stale_version"]);
  session.move("KH");
  await vi.advanceTimersByTimeAsync(100);
  expect(seen.log).toEqual(["KC", "KH"]);
});

test("a racer reads at most 90 times a minute, and no more once the page is left", async () => {
  const { seen, connection, session } = await startWithoutSocket();
  connection.send({ type: "watch", race_code: "R" });
  seen.log.push("KC");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(session.version.value).toBe(1);
  expect(seen.reads).toBeGreaterThan(60);
  expect(seen.reads).toBeLessThanOrEqual(90);

  session.close();
  connection.send({ type: "unwatch", race_code: "R" });
  seen.reads = 0;
  await vi.advanceTimersByTimeAsync(60_000);
  expect(seen.reads).toBe(0);
});

test("a rate-limited read waits for `retry_after_s`, and reports the server as down", async () => {
  let fault: Fault = 429;
  const { seen } = await startWithoutSocket(() => fault);
  await vi.advanceTimersByTimeAsync(29_000);
  expect([seen.reads, seen.working]).toEqual([1, false]);
  fault = null;
  await vi.advanceTimersByTimeAsync(32_000);
  expect(seen.working).toBe(true);
});

test("once the socket connects, polling stops and unanswered moves are resent on it", async () => {
  const { seen, session } = await startWithoutSocket();
  for (const move of MOVES) session.move(move);
  const socket = await FakeSocket.welcome();
  await vi.advanceTimersByTimeAsync(10_000);
  expect([seen.log, seen.reads]).toEqual([["KD"], 1]);
  expect(socket.sent.filter(({ type }) => type === "move")).toMatchObject(
    MOVES.map((move) => ({ move })),
  );
});
