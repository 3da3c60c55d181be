import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CARDS, Client, type Game } from "../src/index.js";
import { FakeSocket } from "./fake-socket.js";

const DEALT = {
  id: "g",
  status: "playing",
  passes: "3",
  version: 0,
  moves: 0,
  pass_number: 1,
  pyramid: CARDS.slice(0, 28),
  stock: 24,
  waste: [] as string[],
} as Game;
const at = (version: number): Game => ({ ...DEALT, version });

let client: Client;
let socket: FakeSocket;
const reply = (message: object, request = socket.sent.at(-1)) =>
  socket.push({ ...message, reply_to: request?.id });

beforeEach(async () => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
  vi.stubGlobal("fetch", async () => Response.json({ id: "by REST" }));
  client = new Client("http://localhost", { token: "t" });
  client.connection.listen({ opened() {}, pushed() {} });
  socket = await FakeSocket.welcome();
  socket.push({ type: "game", game: DEALT });
});
afterEach(() => {
  client.close();
  vi.useRealTimers().unstubAllGlobals();
});

test("a move that lands on a position played elsewhere still gives the server's game", async () => {
  const refused = client.play(DEALT, "KD").catch(({ code }) => code);
  const played = client.play(at(1), "draw");
  const [first, second] = socket.sent.slice(-2);
  reply({ type: "error", error: { code: "illegal_move", status: 422 } }, first);
  reply({ type: "moved", version: 2, waste_top: "9S" }, second);
  expect(socket.sent.at(-1)).toMatchObject({ move: "draw", version: 1, short: false });
  reply({ type: "game", game: at(2) });
  expect([await refused, await played]).toEqual(["illegal_move", at(2)]);
});

test("changing a returned game does not change the next one", async () => {
  const first = client.play(DEALT, "draw");
  reply({ type: "moved", version: 1, waste_top: "9S" });
  (await first).waste.pop();
  const second = client.play(await first, "draw");
  reply({ type: "moved", version: 2, waste_top: "KD" });
  expect((await second).waste).toEqual(["9S", "KD"]);
});

test("a deal is answered or refused on the open socket", async () => {
  const dealt = client.games.create({ seed: "1" });
  reply({ type: "game", game: DEALT });
  expect(await dealt).toEqual(DEALT);
  const refused = client.games.create();
  reply({ type: "error", error: { code: "rate_limited", status: 429, retry_after_s: 2 } });
  await expect(refused).rejects.toMatchObject({ code: "rate_limited", retryAfterMs: 2000 });
});

test("a slow deal is waited for if the socket is alive", async () => {
  const dealt = client.games.create();
  const [ping, deal] = socket.sent.slice(-2);
  reply({ type: "pong", server_time: new Date().toISOString() }, ping);
  await vi.advanceTimersByTimeAsync(5000);
  reply({ type: "game", game: DEALT }, deal);
  expect(await dealt).toEqual(DEALT);
});

test("a deal goes over REST if the socket is silent for 2 s", async () => {
  const unanswered = client.games.create();
  await vi.advanceTimersByTimeAsync(2000);
  expect(await unanswered).toEqual({ id: "by REST" });
});

test("a deal goes over REST if the socket drops before its reply", async () => {
  const unanswered = client.games.create();
  reply({ type: "pong", server_time: new Date().toISOString() }, socket.sent.at(-2));
  socket.dispatchEvent(Object.assign(new Event("close"), { code: 1012 }));
  expect(await unanswered).toEqual({ id: "by REST" });
});

test("a deal goes over REST if the socket is another player's", async () => {
  client.token = "another";
  expect(await client.games.create()).toEqual({ id: "by REST" });
});

test("a move too large for a frame is refused, and never sent", async () => {
  const refused = client.play(DEALT, "é".repeat(9000)).catch(({ code }) => code);
  reply({ type: "ok" });
  expect(await refused).toBe("too_large");
  expect(socket.sent.filter(({ type }) => type === "move")).toEqual([]);
});
