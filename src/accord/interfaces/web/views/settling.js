// The form that resolves, overrides or dismisses a finding.

import { post } from "../app/api.js";
import { h } from "../app/dom.js";
import { announce, redraw } from "../app/state.js";
import { acting, button, draftOf, errorOf, field, isInUse } from "../parts/forms.js";
import { callout, section } from "../parts/layout.js";
import { isOpen } from "../parts/rows.js";

const WAYS = {
  resolve: { label: "Resolve", means: "The parties have agreed how to go on." },
  override: { label: "Override", means: "The finding is right, and the work may land all the same." },
  dismiss: { label: "Dismiss", means: "The finding is wrong." },
};
const STILL_BROKEN = "Words do not mend code, so this is recorded as an override. A fix closes the finding by itself.";
const MAX_LENGTH = 2000;

export function settling(finding) {
  const draft = draftOf(finding.id);
  if (!isOpen(finding) && !isInUse(draft, "reason", "resolution")) return null;
  const willBreak = finding.origin === "code" && finding.severity === "HIGH";
  draft.way ??= willBreak ? "override" : "resolve"; // Chosen once, so that an update cannot change what the button does.
  const { way } = draft;

  const onsubmit = acting(draft, async ({ reason, resolution }) => {
    const why = way === "resolve" ? { resolution, rationale: reason } : { reason };
    const settled = await post(`conflicts/${way}`, { conflict_id: finding.id, ...why });
    announce(`The finding is ${settled.status.toLowerCase()}.`);
  });
  const choice = (name) => {
    const onchange = () => {
      draft.way = name;
      redraw();
    };
    return h(
      "label",
      {},
      h("input", { type: "radio", name: "way", checked: name === way, onchange }),
      WAYS[name].label,
    );
  };
  const limits = { required: true, maxlength: MAX_LENGTH };
  return section(
    { title: "Settle it" },
    h(
      "form.panel.form",
      { onsubmit },
      !isOpen(finding) && callout("amber", "This finding was settled while you were writing."),
      h("div.segments", { role: "radiogroup", "aria-label": "How to settle it" }, Object.keys(WAYS).map(choice)),
      h("p.muted", {}, way === "resolve" && willBreak ? STILL_BROKEN : WAYS[way].means),
      way === "resolve" && field(draft, "resolution", "What was agreed", { tag: "input", ...limits }),
      field(draft, "reason", "Reason", { rows: 2, placeholder: "It goes on the record", ...limits }),
      errorOf(draft),
      h("div.form-actions", {}, button(draft, `${WAYS[way].label} finding`, { class: "primary" })),
    ),
  );
}
