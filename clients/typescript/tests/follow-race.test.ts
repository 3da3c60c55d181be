import { afterEach, expect, test, vi } from "vitest";
import asyncapi from "../../../docs/asyncapi.json" with { type: "json" };
import { Client, type Race } from "../src/index.js";
import { FakeSocket } from "./fake-socket.js";

const { messages } = asyncapi.components;
const snapshot = messages.race.examples[0]?.payload as { race: Race };
const { race } = snapshot;
const changes = messages.race_changes.examples[0]?.payload as object;

afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test("a followed race arrives as changes, and is yielded whole with its new ranks and idle limit", async () => {
  vi.useFakeTimers().stubGlobal("WebSocket", FakeSocket);
  const client = new Client("http://localhost");
  const snapshots = client.followRace(race.code);
  const initial = snapshots.next();
  const socket = await FakeSocket.welcome();
  const watch = socket.sent.find(({ type }) => type === "watch");
  expect(watch).toMatchObject({ race_code: race.code, changes: true });

  socket.push({ type: "race", race, reply_to: watch?.id });
  expect((await initial).value).toEqual(race);

  socket.push(changes);
  const [first, second] = race.players;
  const me = { ...first, rank: 2 };
  expect((await snapshots.next()).value).toMatchObject({
    version: 42,
    me,
    players: [{ ...second, rank: 1, cleared: 13, moves: 18 }, me],
  });

  const { code: race_code, server_time } = race;
  const idle_ends_at = "2027-03-10T12:00:45.000Z";
  for (const change of [{ version: 43, idle_ends_at }, { version: 44 }]) {
    socket.push({ type: "race_changes", race_code, server_time, ...change });
    expect((await snapshots.next()).value).toMatchObject({ ...change, idle_ends_at });
  }
  client.close();
});
