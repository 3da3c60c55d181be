import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Client, connect } from "../src/index.js";

const BASE = "https://example.org/pyramid";
const CODE = { user_code: "WDJB-MJHT", verification_uri: `${BASE}/connect`, expires_in: 600 };

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

/** Answers the polls in turn, and repeats the last answer. Returns the second of each poll. */
function serve(...answers: string[]): number[] {
  const polls: number[] = [];
  vi.stubGlobal("fetch", async (url: string, { signal }: RequestInit) => {
    signal?.throwIfAborted();
    if (url === `${BASE}/api/v1/me`) return Response.json({ name: "Ann" });
    if (url === `${BASE}/oauth/device`)
      return Response.json({ ...CODE, device_code: "d", interval: 5 });
    expect(url).toBe(`${BASE}/oauth/token`);
    const error = answers[polls.push(Date.now() / 1000) - 1] ?? answers.at(-1);
    if (error === "approved") return Response.json({ access_token: "new" });
    if (error === "down") return new Response("<h1>Oops", { status: 502 });
    if (error === "limited")
      return Response.json({}, { status: 429, headers: { "Retry-After": "60" } });
    return Response.json({ error }, { status: 400 });
  });
  return polls;
}

async function outcomeOf(client: Client, signal?: AbortSignal): Promise<unknown> {
  const onCode = (code: object) => expect(code).toEqual(CODE);
  const outcome = connect(client, { appName: "Bot", onCode, signal }).catch((error) => error);
  await vi.runAllTimersAsync();
  return outcome;
}

test("polls keep to the interval, slow down when told, and outlast an outage", async () => {
  const pending = "authorization_pending";
  const polls = serve(pending, "slow_down", "down", "limited", pending, "approved");
  const client = new Client(`${BASE}/`);
  expect(await outcomeOf(client)).toEqual({ name: "Ann" });
  expect([client.token, polls]).toEqual(["new", [0, 5, 15, 35, 95, 105]]);
});

test.each([
  ["access_denied", "access_denied", 0],
  ["expired_token", "expired_token", 0],
  ["down", "unreachable", 600],
])("%s ends the wait, and the client keeps its token", async (answer, code, lastPoll) => {
  const polls = serve(answer);
  const client = new Client(BASE, { token: "old" });
  expect(await outcomeOf(client)).toMatchObject({ code });
  expect([client.token, polls.at(-1)]).toEqual(["old", lastPoll]);
});

test("a signal ends the wait at once", async () => {
  const polls = serve("authorization_pending");
  const controller = new AbortController();
  setTimeout(() => controller.abort("Closed"), 7000);
  expect(await outcomeOf(new Client(BASE), controller.signal)).toBe("Closed");
  expect([polls, Date.now()]).toEqual([[0, 5], 7000]);
});
