// The server's clock, so that a screen whose own is wrong does not show an open board as closed.

// The Date header has whole seconds, so a clock that is nearly right is better left alone.
const toleranceMs = 3000;
let offsetMs = 0;

export const now = () => Date.now() + offsetMs;

/** @param {Response} response */
export function noteServerTime(response) {
  const served = Date.parse(response.headers.get("date") ?? "") + 500;
  if (Math.abs(served - now()) > toleranceMs) offsetMs = served - Date.now();
}
