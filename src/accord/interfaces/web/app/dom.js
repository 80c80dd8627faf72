// Describe a page as plain objects, and change only what differs in the document.
//
// Strings only ever become text nodes and attribute values, so nothing that an agent wrote can become markup.
// Elements outlive updates, which is what keeps typing, focus, selection and scrolling as they are.

const SVG = "http://www.w3.org/2000/svg";
// These reorder text, or end a line unseen, so that code could read as something that it is not.
const MISLEADING = /[\0-\x08\x0b\x0e-\x1f\u2028-\u202e\u2066-\u2069]|\r(?!\n)/g;

const drawn = new WeakMap(); // A node, and the description that it was last drawn from.
const slots = new WeakMap(); // An element, and its children by key.

/** `name` is a tag and its classes: "a.row.quiet". A child that may move among its siblings needs a `key`. */
export function h(name, props, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = { ...props, class: [...classes, props?.class].filter(Boolean).join(" ") || null };
  return { tag, props: all, children: keyed(children, "", new Map()) };
}

export function render(root, ...children) {
  const focused = document.activeElement;
  patchChildren(root, keyed(children, "", new Map()));
  if (focused && !focused.isConnected) refocus(root, focused);
}

/** An absent child keeps its place in the count, so that its siblings stay who they are when it appears. */
function keyed(children, prefix, into) {
  children.forEach((child, index) => {
    if (Array.isArray(child)) keyed(child, `${prefix}${index}/`, into);
    else if (child?.tag)
      into.set(`${prefix}${child.props.key == null ? index : `#${child.props.key}`}:${child.tag}`, child);
    else if (child || child === 0) into.set(`${prefix}${index}`, String(child).replace(MISLEADING, spelledOut));
  });
  return into;
}

const spelledOut = (character) => `<U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;

function patchChildren(parent, children) {
  const before = slots.get(parent) ?? new Map();
  const after = new Map([...children].map(([key, child]) => [key, before.get(key) ?? create(parent, child)]));
  for (const [key, node] of before) if (!after.has(key)) node.remove();
  arrange(parent, [...after.values()]);
  for (const [key, node] of after) patch(node, children.get(key));
  slots.set(parent, after);
}

/** Moving an element takes the focus from it, so the others move around the one that has it. */
function arrange(parent, nodes) {
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || (node.parentNode && node.contains(document.activeElement))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function create(parent, child) {
  if (!child.tag) return document.createTextNode("");
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

function patch(node, description) {
  const old = drawn.get(node);
  if (old === description) return;
  if (!description.tag) node.data = description;
  else {
    // A log follows its end. Once someone scrolls up to read it, it holds still.
    const { followsEnd } = description.props;
    if (followsEnd && old && node.scrollHeight - node.scrollTop - node.clientHeight > 8) return;
    patchProps(node, old?.props ?? {}, description.props);
    patchChildren(node, description.children);
    if (followsEnd) node.scrollTop = node.scrollHeight;
  }
  drawn.set(node, description);
}

function patchProps(element, old, props) {
  for (const name of Object.keys({ ...old, ...props })) {
    const value = props[name];
    if (name === "key" || name === "followsEnd") continue;
    if (name.startsWith("on")) element[name] = value ?? null;
    else if (name === "value" || name === "checked" || name === "selected") setIfChanged(element, name, value);
    else if (name === "style") for (const each in value) element.style.setProperty(each, value[each]);
    else if (value !== old[name]) setAttribute(element, name, value);
  }
}

function setIfChanged(element, name, value) {
  if (element[name] !== value) element[name] = value;
}

function setAttribute(element, name, value) {
  if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}

/** A card that moved to another column is a new element with the same address. Otherwise, go to the heading. */
function refocus(root, lost) {
  const href = lost.getAttribute("href");
  const heir = (href && root.querySelector(`main a[href="${CSS.escape(href)}"]`)) || root.querySelector("h1");
  heir?.focus({ preventScroll: true });
}
