// Clock times to seconds and back. Both work on digits, because a double would round them.

/**
 * Writes seconds as the server writes `Entry.display`: "0:07.25", "26:02:10.50".
 * @param {string} scoreText
 */
export function toClock(scoreText) {
  const [whole, fraction] = scoreText.replace("-", "").split(".");
  const seconds = BigInt(whole);
  const parts = seconds < 3600n ? [seconds / 60n] : [seconds / 3600n, (seconds / 60n) % 60n];
  const clock = [...parts, seconds % 60n].map((part, i) => String(part).padStart(i > 0 ? 2 : 1, "0")).join(":");
  return (scoreText.startsWith("-") ? "-" : "") + clock + (fraction ? `.${fraction}` : "");
}

/**
 * Returns the seconds of m:ss or h:mm:ss, or throws what is wrong with it. The first part may be of any size.
 * @param {string} text
 */
export function fromClock(text) {
  const refusal = (/** @type {string} */ cause) => new Error(`"${text}" is not a time: ${cause}.`);
  const match = /^(-?)(\d+(?::\d+){1,2})(?:[.,](\d+))?$/.exec(text);
  if (!match) throw refusal("write it as 59:58, 1:02:10.5 or a number of seconds");
  const [, sign, clock, fraction] = match;
  const [first, ...rest] = clock.split(":");

  let seconds = BigInt(first);
  for (const [i, part] of rest.entries()) {
    const unit = i === rest.length - 1 ? "seconds" : "minutes";
    // "1:5" could be a slip for 1:05 or for 1:50.
    if (part.length !== 2) throw refusal(`the ${unit} need two digits`);
    if (BigInt(part) >= 60n) throw refusal(`the ${unit} must be below 60`);
    seconds = seconds * 60n + BigInt(part);
  }
  return sign + seconds + (fraction ? `.${fraction}` : "");
}
