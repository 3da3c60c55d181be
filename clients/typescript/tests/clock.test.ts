import { afterEach, expect, test, vi } from "vitest";
import { Client } from "../src/index.js";

const SERVER_AHEAD_MS = 300_000;

afterEach(() => void vi.useRealTimers().unstubAllGlobals());

test("a fast response sets the clock, and a slow one does not make it less precise", async () => {
  vi.useFakeTimers();
  const client = new Client("http://localhost");
  for (const [requestMs, responseMs] of [
    [4000, 10],
    [10, 10],
    [10, 9000],
  ] as const) {
    vi.stubGlobal("fetch", async () => {
      vi.advanceTimersByTime(requestMs);
      const server_time = new Date(Date.now() + SERVER_AHEAD_MS).toISOString();
      vi.advanceTimersByTime(responseMs);
      return Response.json({ server_time });
    });
    await client.races.get("R");
  }
  expect(client.clock.now() - Date.now()).toBe(SERVER_AHEAD_MS);
});
