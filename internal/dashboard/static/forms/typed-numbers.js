// Reads numbers as people type and paste them. The results are digits, because a double would round them.
import { fromClock } from "../text/clock.js";

/** @typedef {Pick<import("../client/model.js").Settings, "format" | "decimals">} Notation */

const groupDigits = 3;
const plain = /^(\d+(\.\d+)?|\.\d+)(e[+-]?\d{1,2})?$/i;
const groupedByCommas = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const groupedBySpaces = /^[1-9]\d{0,2}([\s'’]\d{3})+([.,]\d+)?$/;
const oneSeparator = /^[1-9]\d{0,2}[.,]\d{3}$/;

/**
 * Drops the invisible marks that copied text brings, and spells the sign in ASCII.
 * @param {string} text
 */
const tidy = (text) =>
  text
    .replace(/\p{Cf}/gu, "")
    .trim()
    .replace(/^\+/, "")
    .replace(/^[−\p{Pd}]\s?/u, "-");

/**
 * Returns a number's digits, or throws why it cannot be read without guessing.
 * @param {string} text
 * @param {number} decimals how many the number may be meant to have
 */
export function readNumber(text, decimals) {
  const sign = tidy(text).startsWith("-") ? "-" : "";
  const digits = tidy(text).slice(sign.length);
  if (oneSeparator.test(digits)) {
    const [whole, fraction] = [sign + digits.replace(/[.,]/, ""), sign + digits.replace(",", ".")];
    if (digits.includes(",") && decimals >= groupDigits) {
      throw new Error(`"${text}" could mean ${whole} or ${fraction}. Write one of those.`);
    }
    if (digits.includes(".") && decimals === 0) {
      throw new Error(`"${text}" could mean ${whole} or have decimals, which are not kept. Write a whole number.`);
    }
  }
  if (plain.test(digits)) return sign + digits.replace(/^\./, "0.");
  if (groupedByCommas.test(digits)) return sign + digits.replaceAll(",", "");
  if (groupedBySpaces.test(digits)) return sign + digits.replace(/[\s'’]/g, "").replace(",", ".");
  if (/^[\d.,]*\d,\d[\d.,]*$/.test(digits)) {
    throw new Error(`"${text}" has a comma that does not group thousands. Write decimals after a point, as in 1.5.`);
  }
  throw new Error(`"${text}" is not a number.`);
}

/**
 * Returns what to send for a typed score.
 * @param {string} text
 * @param {Notation} notation
 */
export function readScore(text, { format, decimals }) {
  const timed = format === "DURATION";
  // A time's comma may stand before decimals, however few the board keeps.
  if (!text.includes(":")) return readNumber(text, timed && text.includes(",") ? groupDigits : decimals);
  if (timed) return fromClock(tidy(text));
  throw new Error(`"${text}" looks like a time, but this board takes numbers.`);
}

/** @param {string} text */
export function readCount(text) {
  const count = Number(readNumber(text, 0));
  if (!Number.isInteger(count)) throw new Error(`"${text}" is not a whole number.`);
  return withinInt(count, text);
}

/**
 * @param {number} count
 * @param {string} text
 */
function withinInt(count, text) {
  if (Math.abs(count) >= 2 ** 31) throw new Error(`"${text}" is too large.`);
  return count;
}

/** @type {Record<string, number>} */
const secondsIn = { d: 86_400, h: 3600, m: 60, s: 1 };

/**
 * Returns the seconds of "1d 12h", "90m" or a bare number of them.
 * @param {string} text
 */
export function readSeconds(text) {
  if (!/[a-z]/i.test(text)) return readCount(text);
  if (!/^(\d+ ?[dhms] ?)+$/.test(text)) throw new Error(`"${text}" is not a length of time, such as 30m or 1d 12h.`);
  const parts = [...text.matchAll(/(\d+) ?([dhms])/g)];
  const seconds = parts.reduce((sum, [, count, unit]) => sum + Number(count) * secondsIn[unit], 0);
  return withinInt(seconds, text);
}
