// Everything that happened, newest first.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { app } from "../app/state.js";
import { eventList, searchText } from "../parts/events.js";
import { number } from "../parts/format.js";
import { draftOf, filter, passes } from "../parts/forms.js";
import { calm, empty, page, section } from "../parts/layout.js";

const PAGE = 200;
const DAY = new Intl.DateTimeFormat(undefined, { weekday: "long", day: "numeric", month: "long" });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

const search = draftOf("timeline");

export const timeline = {
  load({ query }) {
    const until = Number(query.get("until"));
    return get(
      "events/list",
      until > 0 ? { after: Math.max(until - PAGE, 0), limit: Math.min(until, PAGE) } : { limit: PAGE },
    );
  },

  render(events) {
    if (!events.length) return page({ title: "Timeline" }, nothingYet());
    const [first, last] = [events[0].seq, events.at(-1).seq];
    const shown = events.filter((each) => passes(search, searchText(each)));
    const days = [...Map.groupBy(shown, (each) => DAY.format(new Date(each.at)))].reverse();
    const time = (at) => h("time", { datetime: at }, CLOCK.format(new Date(at)));
    const total = Math.max(app.overview.last_event, last);
    return page(
      {
        title: "Timeline",
        lead: `Events ${number(first)} to ${number(last)} of ${number(total)}`,
        actions: filter(search, "Filter these events"),
      },
      last === total && first === 1 && events.every((each) => each.kind.startsWith("token.")) && nothingYet(),
      days.length
        ? days.map(([title, ofDay]) => h("div.day", { key: title }, section({ title }, eventList(ofDay, time))))
        : calm("None of these events matches."),
      h(
        "div.actions",
        {},
        last < total &&
          h("a.button", { href: last + PAGE < total ? `#/timeline?until=${last + PAGE}` : "#/timeline" }, "Newer"),
        first > 1 && h("a.button", { href: `#/timeline?until=${first - 1}` }, "Older"),
      ),
    );
  },
};

function nothingYet() {
  const text = "Every plan, finding, review and landing is recorded here. Start with a worktree for an agent:";
  return empty({ symbol: "timeline", title: "No work yet", text, command: "accord workspace new NAME" });
}
