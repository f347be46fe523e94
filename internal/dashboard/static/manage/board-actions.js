// What an admin can do to a whole board.
import { request } from "../client/api.js";
import { ask, choiceField, textField } from "../page/dialog.js";
import { toast } from "../page/dom.js";
import { linkToBoard, navigate } from "../page/route.js";
import { ruleLabels } from "../text/rules.js";

/** @param {import("../client/viewer.js").Viewer} viewer */
export function createBoard(viewer) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  ask({
    title: "New board",
    description: `Only the title, format, rounding and visibility can be changed later. Periods follow the clock in ${timeZone}.`,
    fields: [
      textField("name", "Name in the API", { required: true, placeholder: "high-scores", value: viewer.prefix ?? "" }),
      textField("title", "Title (optional)", { placeholder: "High scores" }),
      choiceField("order", "Order", ruleLabels.order),
      choiceField("aggregation", "Several scores", ruleLabels.aggregation),
      choiceField("ranks", "Equal scores", ruleLabels.ranks),
      choiceField("format", "Format", ruleLabels.format),
      choiceField("decimals", "Decimals", Object.fromEntries([..."0123456789"].map((digit) => [digit, digit]))),
      choiceField("rounding", "Rounding", ruleLabels.rounding),
      choiceField("unit", "Starts afresh", {
        "": "Never",
        MINUTE: "Every minute",
        HOUR: "Every hour",
        DAY: "Every day",
        WEEK: "Every week",
        MONTH: "Every month",
      }),
      choiceField("visibility", "Visibility", ruleLabels.visibility),
    ],
    action: "Create board",
    async run({ title, decimals, unit, ...rest }) {
      const input = { ...rest, title: title || null, decimals: +decimals, schedule: unit ? { unit, timeZone } : null };
      await request("mutation ($input: CreateLeaderboardInput!) { createLeaderboard(input: $input) { id } }", {
        input,
      });
      navigate(linkToBoard(rest.name));
    },
  });
}

/** @param {string} name */
export function resetBoard(name) {
  ask({
    title: `Reset ${name}?`,
    description: "This removes every entry from the current period. It cannot be undone.",
    action: "Reset board",
    destructive: true,
    async run() {
      await request("mutation ($name: String!) { resetLeaderboard(name: $name) { id } }", { name });
      toast(`${name} is empty again.`);
    },
  });
}

/** @param {string} name */
export function deleteBoard(name) {
  ask({
    title: `Delete ${name}?`,
    description: "This deletes the board with all its periods and bans. It cannot be undone.",
    action: "Delete board",
    destructive: true,
    async run() {
      await request("mutation ($name: String!) { deleteLeaderboard(name: $name) }", { name });
      navigate(linkToBoard(null));
      toast(`${name} is deleted.`);
    },
  });
}
