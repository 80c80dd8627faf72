// One finding: both sides next to each other, what to do, and the ways to settle it.

import { get } from "../app/api.js";
import { h } from "../app/dom.js";
import { codeBlock, codeLine, coloured, output } from "../parts/code.js";
import { eventList } from "../parts/events.js";
import { count, words } from "../parts/format.js";
import { callout, page, section } from "../parts/layout.js";
import { badge, severity, severityTone } from "../parts/marks.js";
import { isOpen } from "../parts/rows.js";
import { facts, path, person, prose } from "../parts/text.js";
import { settling } from "./settling.js";

const CAUGHT = { plan: "Caught as a plan", worktree: "Caught in a worktree", landing: "Caught on landing" };

export const finding = {
  load: ({ id }) => get("view/finding", { conflict_id: id }),

  render({ finding: found, sides, plans, history }) {
    const agreed = isOpen(found) && found.agreed_by.length > 0 && `Agreed by ${found.agreed_by.join(", ")}`;
    const tone = severityTone(found.severity);
    return page(
      {
        title: [words(found.kind), " ", h("span.title-subject", {}, found.scope.key)],
        trail: found.id,
        lead: [severity(found.severity), facts(words(found.status), CAUGHT[found.caught_at], agreed)],
      },
      found.resolution && outcome(found),
      h(
        "div.explained",
        {},
        h("p.statement", {}, prose(found.explanation)),
        h("p.muted", {}, h("strong", {}, "What to do. "), prose(found.suggestion)),
      ),
      h(
        "div.sides",
        {},
        plans.map(plan),
        sides.map((each) => side(each, tone)),
      ),
      found.evidence.output &&
        section(
          { title: "Output on the merged tree" },
          h("div.panel", {}, output(found.scope.key, found.evidence.output)),
        ),
      h("div.halves", {}, settling(found), section({ title: "History" }, eventList(history))),
    );
  },
};

function outcome({ status, resolution: { by, resolution, rationale } }) {
  const isByItself = resolution === "cause_gone";
  const agreement = !isByItself && resolution !== status.toLowerCase() && h("p.written", {}, resolution);
  const heading = isByItself ? "Closed by itself" : `${words(status)} by ${by}`;
  return callout(
    status === "RESOLVED" ? "green" : "amber",
    h("strong", {}, heading),
    agreement,
    h("p.written", {}, rationale),
  );
}

function side({ name, excerpts, more }, tone) {
  return h(
    "section.panel.side",
    { key: name, class: `marks-${tone}`, "aria-label": `Code in ${name}` },
    h("h2.side-head", {}, person(name)),
    excerpts.map(excerpt),
    more > 0 && h("p.side-note", {}, `And ${count(more, "more place")}.`),
  );
}

function excerpt({ location, first_line, lines, has_context }) {
  const line = (text, index) => {
    const at = first_line + index;
    return codeLine({ kind: at === location.line ? "marked" : null, numbers: [at] }, coloured(location.path, text));
  };
  return h(
    "div.excerpt",
    {},
    h(
      "div.excerpt-head",
      {},
      h("span.clip", {}, path(`${location.path}:${location.line}`)),
      h("span.excerpt-note", {}, prose(location.note)),
    ),
    lines.length > 0 && codeBlock(`${location.path} in ${location.side}`, lines.map(line)),
    !has_context &&
      h(
        "p.side-note",
        {},
        "The code around this is not shown: it has changed, is not on this machine, or may hold a secret.",
      ),
  );
}

function plan({ id, agent_id, summary, rationale, scopes }) {
  const scope = ({ kind, key, operation }) =>
    h("li.labelled", {}, badge("quiet", operation), h("span.mono.clip", {}, `${kind}:${key}`));
  return h(
    "section.panel.side",
    { key: id, "aria-label": `Plan of ${agent_id}` },
    h("h2.side-head", {}, person(agent_id), h("span.id", {}, `Plan ${id}`)),
    h(
      "div.plan",
      {},
      h("p.written", {}, summary),
      rationale && h("p.written.muted", {}, rationale),
      h("ul.scopes", {}, scopes.map(scope)),
    ),
  );
}
