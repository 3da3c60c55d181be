import { expect, test } from "vitest";
import { ServerClock } from "../src/clock.js";

test("a quick answer sets the clock, and a slow one does not spoil it", () => {
  const clock = new ServerClock();
  const ahead = 300_000;
  const answer = (thereMs: number, backMs: number) =>
    clock.set(new Date(1e12 + thereMs + ahead).toISOString(), 1e12, 1e12 + thereMs + backMs);
  answer(4000, 10);
  answer(10, 10);
  answer(10, 9000);
  expect(clock.now() - Date.now()).toBeCloseTo(ahead, -3);
});
