import { expect, test } from "vitest";
import { parsePasses } from "./passes";

test.each([".", ")", ").", ">", "”", "。", " "])("a deal's link may end in %j", (suffix) => {
  expect(parsePasses(`1${suffix}`)).toBe("1");
  expect(parsePasses(`Unlimited${suffix}`)).toBe("unlimited");
});

test.each(["2.", "1.5", "13", "-1", "", undefined])("%j is not a pass mode", (typed) => {
  expect(parsePasses(typed)).toBeUndefined();
});
