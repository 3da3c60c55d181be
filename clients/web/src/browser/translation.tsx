/**
 * Keeps text updating under a browser's page translation.
 *
 * A translator replaces text nodes, so Preact would go on updating nodes that are no longer in the
 * DOM. This wraps each run of text in an element, which is replaced when the text changes.
 */
import { type ComponentChildren, Fragment, h, options } from "preact";

/** Elements whose children must be plain text. */
const TEXT_ONLY_TAGS = new Set(["option", "textarea", "title", "text", "tspan", "text-run"]);
const UNTRANSLATED_TAGS = new Set(["bdi", "code", "kbd"]);
/** Matches a name that `isolateName` has wrapped. */
const ISOLATED_NAME = /(\u2068[^\u2069]*\u2069)/;

function TextRun({ text }: { text: string }) {
  const parts = text
    .split(ISOLATED_NAME)
    .map((part, index) => (index % 2 ? h("text-run", { translate: false }, part) : part));
  return h("text-run", { key: text, translate: /\p{L}/u.test(text) ? undefined : false }, parts);
}

const isText = (child: unknown) => typeof child === "string" || typeof child === "number";

/** Keeps every child at its index, since Preact matches unkeyed children by index. */
function wrapTextRuns(children: ComponentChildren): ComponentChildren {
  const list: ComponentChildren[] = Array.isArray(children) ? [...children] : [children];
  for (let index = 0; index < list.length; index++) {
    if (Array.isArray(list[index])) list[index] = wrapTextRuns(list[index]);
    if (!isText(list[index])) continue;
    let end = index;
    while (isText(list[end])) end++;
    const text = list.slice(index, end).join("");
    list.fill(null, index, end);
    list[index] = text.trim() ? <TextRun text={text} /> : text;
  }
  return list;
}

export function supportPageTranslation(): void {
  const next = options.vnode;
  options.vnode = (vnode) => {
    const { type } = vnode;
    const props = vnode.props as { children?: ComponentChildren; translate?: boolean };
    if (typeof type === "string" && UNTRANSLATED_TAGS.has(type)) props.translate = false;
    const holdsText = typeof type === "string" ? !TEXT_ONLY_TAGS.has(type) : type === Fragment;
    if (holdsText && props.children != null) props.children = wrapTextRuns(props.children);
    next?.(vnode);
  };
}
