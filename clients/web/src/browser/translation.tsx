/**
 * Keeps text alive under a browser's page translation.
 *
 * A translator swaps text nodes for its own, so Preact would go on changing nodes that are no
 * longer in the page. Here each run of text gets an element, which is replaced when it changes.
 */
import { type ComponentChildren, Fragment, h, options } from "preact";

/** These take no elements, or show none. */
const PLAIN = new Set(["option", "textarea", "title", "text", "tspan", "text-run"]);
const VERBATIM = new Set(["bdi", "code", "kbd"]);
/** As `quoted` marks it. */
const NAME = /(\u2068[^\u2069]*\u2069)/;

function Run({ text }: { text: string }) {
  const parts = text
    .split(NAME)
    .map((part, at) => (at % 2 ? h("text-run", { translate: false }, part) : part));
  return h("text-run", { key: text, translate: /\p{L}/u.test(text) ? undefined : false }, parts);
}

const isText = (child: unknown) => typeof child === "string" || typeof child === "number";

/** Every child keeps its index, by which Preact matches those that have no key. */
function inRuns(children: ComponentChildren): ComponentChildren {
  const list: ComponentChildren[] = Array.isArray(children) ? [...children] : [children];
  for (let at = 0; at < list.length; at++) {
    if (Array.isArray(list[at])) list[at] = inRuns(list[at]);
    if (!isText(list[at])) continue;
    let end = at;
    while (isText(list[end])) end++;
    const text = list.slice(at, end).join("");
    list.fill(null, at, end);
    list[at] = text.trim() ? <Run text={text} /> : text;
  }
  return list;
}

export function surviveTranslation(): void {
  const next = options.vnode;
  options.vnode = (vnode) => {
    const { type } = vnode;
    const props = vnode.props as { children?: ComponentChildren; translate?: boolean };
    if (typeof type === "string" && VERBATIM.has(type)) props.translate = false;
    const holdsText = typeof type === "string" ? !PLAIN.has(type) : type === Fragment;
    if (holdsText && props.children != null) props.children = inRuns(props.children);
    next?.(vnode);
  };
}
