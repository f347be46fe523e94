// How the dashboard's forms read what is typed or pasted as a number.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readCount, readNumber, readScore, readSeconds } from "../internal/dashboard/static/forms/typed-numbers.js";

test("grouped digits and any minus are read exactly", () => {
  for (const [text, decimals, digits] of [
    ["9,000", 0, "9000"],
    ["9,000", 2, "9000"],
    ["9,000.000", 3, "9000.000"],
    ["1,234,567", 3, "1234567"],
    ["9.000", 3, "9.000"],
    ["−9,007,199,254,740,993", 0, "-9007199254740993"],
    ["\u200e– 1\u202f234\u00a0567", 0, "-1234567"],
    ["1 234,5", 1, "1234.5"],
    ["1’234.5", 1, "1234.5"],
    ["+.5", 1, "0.5"],
    ["1e6", 0, "1e6"],
  ]) {
    assert.equal(readNumber(text, decimals), digits);
  }
});

test("a text that could mean two numbers, or none, is refused with its cause", () => {
  assert.throws(() => readNumber("-9,000", 3), /could mean -9000 or -9\.000/);
  assert.throws(() => readNumber("9.000", 0), /could mean 9000 or have decimals/);
  for (const text of ["1,5", "0,500", "12,34,567", "1.234,5"]) assert.throws(() => readNumber(text, 2), /has a comma/);
  for (const text of ["1 5", "--1", "-", "1.2.3", "0x10"]) assert.throws(() => readNumber(text, 2), /is not a number/);
});

test("a time takes a Unicode minus, and its comma is never taken for grouping", () => {
  const timed = { format: "DURATION", decimals: 1 };
  assert.equal(readScore("−1:02,5", timed), "-62.5");
  assert.throws(() => readScore("9,500", timed), /could mean 9500 or 9\.500/);
});

test("counts and lengths of time are whole, and fit the API's Int", () => {
  assert.deepEqual(["1d 12h", "90m", "3,600", "0"].map(readSeconds), [129_600, 5400, 3600, 0]);
  assert.throws(() => readSeconds("1 week"), /not a length of time/);
  assert.throws(() => readSeconds("30000d"), /too large/);
  assert.throws(() => readCount("1.5"), /not a whole number/);
  assert.throws(() => readCount("2,147,483,648"), /too large/);
});
