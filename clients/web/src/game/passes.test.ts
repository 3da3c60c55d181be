import { expect, test } from "vitest";
import { parsePasses } from "./passes";

test.each([".", ")", ").", ">", "”", "。", " "])("a deal's link may end in %j", (stuck) => {
  expect(parsePasses(`1${stuck}`)).toBe("1");
  expect(parsePasses(`Unlimited${stuck}`)).toBe("unlimited");
});

test.each(["2.", "1.5", "13", "-1", "", undefined])("%j is no pass mode", (typed) => {
  expect(parsePasses(typed)).toBeUndefined();
});
