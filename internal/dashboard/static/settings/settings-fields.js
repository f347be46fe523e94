// A board's settings as fields, for the forms that create and edit one.
import { choice, count, flag, flags, instant, latch, percent, score, seconds, text } from "../forms/inputs.js";
import { list, optional } from "../forms/nested-inputs.js";
import { ruleLabels } from "../text/rules.js";

/** @typedef {import("../forms/fields.js").Field} Field */
/** @typedef {(draft: import("../forms/fields.js").Values) => unknown} Condition */

/** @type {Condition} */
const takesScores = ({ source }) => !source;
/** @type {Condition} */
const isExact = ({ encoding }) => encoding !== "COMPOSITE";
/** @type {Condition} */
const isExactSource = (draft) => isExact(draft) && takesScores(draft);
/** @type {Condition} */
const keepsRuns = (draft) => takesScores(draft) && draft.keepRuns;
/** @type {Condition} */
const hasPeriods = ({ unit }) => unit;

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
const units = {
  "": "Never",
  MINUTE: "Every minute",
  HOUR: "Every hour",
  DAY: "Every day",
  WEEK: "Every week",
  MONTH: "Every month",
};
const digits = Object.fromEntries([..."0123456789"].map((digit) => [digit, digit]));
const eventKinds = {
  LEADER_CHANGED: "The leader changes",
  PLAYERS_PASSED: "A score passes players",
  PERIOD_ENDED: "A period ends",
  PERIOD_FINAL: "A period becomes final",
  RUN_PROPOSED: "A run is proposed",
};

const name = { name: "name", label: "Name", kind: text, required: true };
const order = { name: "order", label: "Order", kind: choice(ruleLabels.order), fixed: true };
const decimals = { name: "decimals", label: "Decimals", kind: choice(digits, Number), fixed: true };

const tiebreakers = list({ noun: "Tiebreaker", most: 4, fields: [{ ...name, wide: true }, order, decimals] });

const teams = optional([
  { name: "best", label: "Best entries that count", kind: count, placeholder: "All" },
  { name: "least", label: "Fewest members", kind: count, required: true, initial: 1 },
]);
const segments = list({
  noun: "Segment",
  most: 4,
  permanent: true,
  fields: [
    { ...name, placeholder: "country", fixed: true },
    { name: "playersCanSet", label: "Players may set their own value", kind: flag },
    { name: "teams", label: "Rank the values as teams", kind: teams, fixed: true },
  ],
});

const divisions = list({
  noun: "Division",
  most: 20,
  fields: [
    { ...name, wide: true },
    { name: "promote", label: "Go up", kind: count, required: true, initial: 0 },
    { name: "demote", label: "Go down", kind: count, required: true, initial: 0 },
  ],
});
const league = optional([
  { name: "size", label: "Seats in a league", kind: count, required: true, initial: 30 },
  { name: "divisions", label: "Divisions", kind: divisions, hint: "The highest first. New players start in the last." },
]);

const tiers = list({
  noun: "Tier",
  most: 20,
  fields: [
    name,
    { name: "rank", label: "Up to rank", kind: count },
    { name: "percent", label: "Or top percent", kind: percent },
    { name: "score", label: "Or score to reach", kind: score },
    {
      name: "division",
      label: "Only in division",
      kind: text,
      placeholder: "Any",
      when: ({ league, unit }) => league && unit,
    },
  ],
});

const events = optional([
  { name: "kinds", label: "Send one when", kind: flags(eventKinds) },
  { name: "top", label: "Passes count in the top", kind: count, required: true, initial: 10 },
]);

/** @type {Field[]} */
export const commonFields = [
  { ...name, label: "Name in the API", placeholder: "high-scores", fixed: true, wide: true },
  { name: "title", label: "Title (optional)", kind: text, placeholder: "High scores", wide: true },
  { ...order, when: takesScores },
  { name: "aggregation", label: "Several scores", kind: choice(ruleLabels.aggregation), fixed: true },
  { name: "ranks", label: "Equal scores", kind: choice(ruleLabels.ranks), fixed: true },
  { name: "format", label: "Format", kind: choice(ruleLabels.format), when: takesScores },
  { ...decimals, when: takesScores },
  {
    name: "unit",
    path: "schedule.unit",
    label: "Starts afresh",
    kind: choice(units),
    fixed: true,
    hint: "Leagues need this.",
  },
  { name: "visibility", label: "Visibility", kind: choice(ruleLabels.visibility) },
];

/** @type {Record<string, Field[]>} by their headings */
export const sections = {
  "Follow another board": [
    {
      name: "source",
      label: "Source board",
      kind: text,
      placeholder: "Its name in the API",
      fixed: true,
      wide: true,
      hint: "This board then takes every later score of its source, and has its order, format, decimals, tiebreakers and segments.",
    },
  ],
  "Scores and tiebreakers": [
    { name: "minScore", label: "Lowest score", kind: score, placeholder: "Any", when: takesScores },
    { name: "maxScore", label: "Highest score", kind: score, placeholder: "Any", when: takesScores },
    { name: "rounding", label: "Rounding", kind: choice(ruleLabels.rounding), when: takesScores },
    {
      name: "playersCanSubmit",
      label: "Players may submit their own scores",
      kind: flag,
      when: takesScores,
      hint: "They can then send any score within the bounds.",
    },
    {
      name: "tiebreakers",
      label: "Tiebreakers",
      kind: tiebreakers,
      fixed: true,
      when: takesScores,
      hint: "Further numbers that decide equal scores before time does.",
    },
  ],
  "Opening and periods": [
    { name: "opensAt", label: "Opens", kind: instant, hint: `In ${timeZone}.` },
    { name: "closesAt", label: "Closes", kind: instant, hint: `In ${timeZone}.`, when: ({ finalAt }) => !finalAt },
    {
      name: "length",
      path: "schedule.length",
      label: "Length of a period",
      kind: count,
      required: true,
      initial: 1,
      fixed: true,
      when: hasPeriods,
      hint: "2 makes every week into every two weeks.",
    },
    {
      name: "timeZone",
      path: "schedule.timeZone",
      label: "Time zone of periods",
      kind: text,
      required: true,
      initial: timeZone,
      fixed: true,
      when: hasPeriods,
    },
    {
      name: "keep",
      path: "schedule.keep",
      label: "Ended periods to keep",
      kind: count,
      placeholder: "All",
      when: hasPeriods,
      hint: "Older ones are deleted at once, for good.",
    },
  ],
  "Segments and teams": [
    {
      name: "segments",
      label: "Segments",
      kind: segments,
      when: isExactSource,
      hint: "Each value of a segment, such as a country, has its own table. A segment cannot be removed.",
    },
  ],
  Leagues: [{ name: "league", label: "Seat players in leagues", kind: league, fixed: true, when: hasPeriods }],
  "Runs and review": [
    {
      name: "keepRuns",
      label: "Keep every score as a run",
      kind: latch,
      when: isExactSource,
      hint: "This cannot be turned off again.",
    },
    { name: "playersCanPropose", label: "Players may propose runs for review", kind: flag, when: keepsRuns },
    {
      name: "maxRuns",
      label: "Runs a player may make",
      kind: count,
      placeholder: "No limit",
      when: keepsRuns,
      hint: "In each period.",
    },
  ],
  "Tiers and final results": [
    {
      name: "tiers",
      label: "Tiers",
      kind: tiers,
      when: isExact,
      hint: "The best first, each with one bound. Rewards are set through the API, and stay with their tier.",
    },
    {
      name: "finalAfter",
      label: "Final after",
      kind: seconds,
      placeholder: "Never; or such as 1d 12h",
      when: isExact,
      wide: true,
      hint: "A period that ended this long ago becomes final by itself, also a past one. That cannot be undone.",
    },
  ],
  Webhook: [{ name: "events", label: "Send events to the server's webhook", kind: events, when: isExact }],
};
