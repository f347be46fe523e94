// How numbers, times and players are written.
import { now } from "../client/server-time.js";
import { el, setText } from "../page/dom.js";
import { linkToPlayer } from "../page/route.js";

/** @typedef {import("../client/model.js").Player} Player */

/**
 * Groups the digits of a decimal number without passing it through a double.
 * @param {string} text
 */
export function formatScore(text) {
  const decimals = text.split(".")[1]?.length ?? 0;
  const format = new Intl.NumberFormat("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return format.format(/** @type {`${number}`} */ (text));
}

/** @param {import("../client/json.js").ExactNumber} number */
export const formatNumber = (number) => formatScore(JSON.stringify(number));

/** @param {number} count */
export const formatPlayers = (count) => `${formatNumber(count)} ${count === 1 ? "player" : "players"}`;

/** @param {Player} player */
export const nameOf = (player) => player.name || player.playerId;

/**
 * The player's initial on a colour of their own, their name, and their id if that differs.
 * @param {Player} player
 */
export function identity(player) {
  const name = nameOf(player);
  const avatar = el("span", { className: "avatar", ariaHidden: "true" }, [...name][0]);
  const hue = [...player.playerId].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 360, 0);
  avatar.style.setProperty("--hue", String(hue));
  const id = name !== player.playerId && el("bdi", { className: "id" }, player.playerId);
  return [avatar, el("span", { className: "names" }, el("bdi", { className: "name" }, name), " ", id)];
}

/**
 * @param {Player} player
 * @param {Node[]} rest
 */
export const playerLink = (player, ...rest) =>
  el("a", { className: "identity", href: linkToPlayer(player.playerId) }, ...identity(player), ...rest);

/**
 * An arrow with the number of places gained, or if negative lost.
 * @param {number} places
 */
export function shift(places) {
  const [direction, arrow] = places > 0 ? ["up", "▲"] : ["down", "▼"];
  const count = formatNumber(Math.abs(places));
  return el("span", { className: `shift ${direction}`, role: "img", ariaLabel: `${direction} ${count}` }, arrow, count);
}

export const instantFormat = new Intl.DateTimeFormat("en", {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});

/** @type {[unit: string, seconds: number][]} */
const units = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
];

/**
 * Such as "3d 4h": the largest `count` units.
 * @param {number} seconds at least 1
 * @param {number} count
 */
export function formatDuration(seconds, count) {
  const first = units.findIndex(([, length]) => seconds >= length);
  return units
    .map(([unit, length], i) => Math.floor((seconds % (units[i - 1]?.[1] ?? Infinity)) / length) + unit)
    .slice(first, first + count)
    .join(" ");
}

/** @param {number} ms above 0 */
export const formatTimeLeft = (ms) => formatDuration(Math.ceil(ms / 1000), 2);

/** @param {HTMLTimeElement} time */
function showAge(time) {
  const seconds = (now() - Date.parse(time.dateTime)) / 1000;
  setText(time, seconds < 1 ? "now" : `${formatDuration(seconds, 1)} ago`);
}

/**
 * An element that keeps saying how long ago an instant was.
 * @param {string} instant
 */
export function age(instant) {
  const time = el("time", { dateTime: instant, title: instant });
  showAge(time);
  return time;
}

setInterval(() => document.querySelectorAll("time").forEach(showAge), 1000);
