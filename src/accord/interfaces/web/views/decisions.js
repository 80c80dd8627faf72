// What a project's agents have decided, and what they are still discussing.

import { get, post } from "../app/api.js";
import { h } from "../app/dom.js";
import { announce, currentProject } from "../app/state.js";
import { count } from "../parts/format.js";
import { acting, button, draftOf, errorOf, field, isInUse } from "../parts/forms.js";
import { calm, footnote, list, noProject, page, projectPicker, section } from "../parts/layout.js";
import { badge } from "../parts/marks.js";
import { remark } from "../parts/rows.js";
import { facts, link, person, prose, when } from "../parts/text.js";

export const decisions = {
  load: ({ overview }) =>
    currentProject(overview) && get("view/decisions", { project_id: currentProject(overview).id }),

  render(data) {
    if (!data) return noProject("Decisions");
    const earlier = (number, noun) =>
      number > 0 && footnote(`And ${count(number, `earlier ${noun}`)}: \`accord ${noun} list\``);
    return page(
      { title: "Decisions", lead: "Each standing decision is in every later briefing", actions: projectPicker() },
      h(
        "div.halves",
        {},
        section(
          { title: "Decided", total: data.decisions.length + data.earlier_decisions },
          data.decisions.length
            ? list(data.decisions.map(decision))
            : calm('None yet. Record one: `accord decision record "DECISION"`'),
          earlier(data.earlier_decisions, "decision"),
        ),
        section(
          { title: "Discussions", total: data.discussions.length + data.earlier_discussions },
          data.discussions.length
            ? data.discussions.map(discussion)
            : calm('None yet. Raise a question: `accord discussion open "TOPIC"`'),
          earlier(data.earlier_discussions, "discussion"),
        ),
      ),
    );
  },
};

function decision({ id, decision: text, rationale, author, superseded_by, created_at }) {
  return h(
    "li.remark",
    { key: id, class: superseded_by ? "superseded" : null },
    h("strong.written", {}, prose(text)),
    rationale && h("p.written.muted", {}, prose(rationale)),
    h(
      "span.small.muted",
      {},
      facts(`#${id}`, author && person(author), when(created_at), superseded_by && `Superseded by #${superseded_by}`),
    ),
  );
}

function discussion({ id, topic, status, conflict_id, resolution, posts }) {
  const draft = draftOf(`discussion-${id}`);
  const onsubmit = acting(draft, async ({ position }) => {
    await post("discussion/post", { discussion_id: id, position });
    announce("Posted.");
  });
  return h(
    "article.panel.discussion",
    { key: id, "aria-label": topic },
    h(
      "div.discussion-head",
      {},
      h("h3.grow", {}, prose(topic)),
      conflict_id && link("findings", conflict_id, "Finding"),
      status === "open" ? badge("blue", "Open") : badge("green", "Resolved"),
    ),
    h(
      "ul.list",
      {},
      posts.map((each) => remark({ key: each.id, author: each.agent_id, at: each.created_at }, each.position)),
    ),
    resolution && h("p.written.conclusion", {}, h("strong", {}, "Resolved: "), prose(resolution)),
    (status === "open" || isInUse(draft, "position")) &&
      h(
        "form.form",
        { onsubmit },
        field(draft, "position", "Your position", { rows: 2, required: true }),
        errorOf(draft),
        h("div.form-actions", {}, button(draft, "Post")),
      ),
  );
}
