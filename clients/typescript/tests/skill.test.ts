import { afterEach, expect, test, vi } from "vitest";
import { Client, type SkillPage } from "../src/index.js";

const client = new Client("http://localhost", { token: "secret" });

function answerWith(response: Response) {
  const fetch = vi.fn(async (_url: string, _request: RequestInit) => response);
  vi.stubGlobal("fetch", fetch);
  return () => {
    const [address = "", request] = fetch.mock.lastCall ?? [];
    const { pathname, searchParams } = new URL(address);
    const token = new Headers(request?.headers).get("authorization");
    return { pathname, query: Object.fromEntries(searchParams), token };
  };
}

afterEach(() => void vi.unstubAllGlobals());

test("me.skill asks for one page of a pass mode, as the player", async () => {
  const game = { game_id: "a", finished_at: "2027-01-04T12:00:00Z", beaten: 7 };
  const page: SkillPage = { passes: "1", items: [{ ...game, skill: 7, dropped: null }], next: "b" };
  const lastRequest = answerWith(Response.json(page));
  expect(await client.me.skill({ passes: "1", limit: 1, cursor: "a+/" })).toEqual(page);
  expect(lastRequest()).toEqual({
    pathname: "/api/v1/me/skill",
    query: { passes: "1", limit: "1", cursor: "a+/" },
    token: "Bearer secret",
  });
});

test("me.skillCsv gives the table as a file", async () => {
  const table = "finished_at,beaten,skill,game_id\r\n";
  const lastRequest = answerWith(new Response(table, { headers: { "content-type": "text/csv" } }));
  expect(await (await client.me.skillCsv({ passes: "unlimited" })).text()).toBe(table);
  expect(lastRequest().query).toEqual({ passes: "unlimited", download: "csv" });
});
