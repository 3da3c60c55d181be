import { afterEach, expect, test, vi } from "vitest";
import openapi from "../../../docs/openapi.json" with { type: "json" };
import { AdminClient, Client } from "../src/index.js";

const RESOURCES = [
  ...["players", "me", "tokens", "appRequests", "passkeys", "games", "deals"],
  ...["races", "series", "leaderboards", "clubs", "pictures"],
] as (keyof Client)[];
const ACTIONS = ["join", "leave", "start", "close", "rematch", "next", "decline"];

afterEach(() => void vi.unstubAllGlobals());

test("every route has a method and every method a route, with a key where it takes one", async () => {
  const called = new Set<string>();
  vi.stubGlobal("fetch", async (url: string, { method, headers }: RequestInit) => {
    const keyed = new Headers(headers).has("Idempotency-Key");
    called.add(`${method} ${new URL(url).pathname} ${keyed}`);
    return Response.json({});
  });
  const client = new Client("http://localhost");
  for (const resource of RESOURCES) {
    for (const [name, method] of Object.entries(client[resource] as object)) {
      for (const second of name === "act" ? ACTIONS : ["0"]) await method("0", second);
    }
  }
  for (const method of Object.values(new AdminClient("http://localhost"))) {
    if (typeof method === "function") await method("0");
  }
  const offered = Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => {
      const keyed = JSON.stringify(route).includes('"name":"Idempotency-Key"');
      return `${method.toUpperCase()} ${path.replace(/{.*?}/g, "0")} ${keyed}`;
    }),
  );
  expect([...called].sort()).toEqual(offered.sort());
});
