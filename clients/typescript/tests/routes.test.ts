import { expect, test } from "vitest";
import openapi from "../../../docs/openapi.json" with { type: "json" };
import { type Request, Routes } from "../src/routes.js";

const ACTIONS = ["join", "leave", "start", "close", "rematch", "next", "decline"];

test("every route of the API has a method, and every method a route", () => {
  const called = new Set<string>();
  const record: Request = async (method, path) => {
    called.add(`${method} ${path.split("?")[0]}`);
    return undefined as never;
  };
  for (const resource of Object.values(new Routes(record, record))) {
    for (const [name, method] of Object.entries<CallableFunction>(resource)) {
      for (const second of name === "act" ? ACTIONS : ["0"]) method("0", second);
    }
  }
  const offered = Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map(
      (method) => `${method.toUpperCase()} ${path.replace("/api/v1", "").replace(/{.*?}/g, "0")}`,
    ),
  );
  expect([...called].sort()).toEqual(offered.sort());
});
