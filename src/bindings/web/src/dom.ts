/** A string is always put in as text. What is false or missing is left out. */
export type Child = Node | string | number | false | null | undefined | readonly Child[];

type Props<Element> = Partial<Omit<Element, "style" | "innerHTML" | "outerHTML">> & {
  class?: string;
  style?: string;
} & Record<`${"aria" | "data"}-${string}`, string | number | boolean | undefined>;

/** An element. `class`, `style`, `aria-*` and `data-*` are attributes, and all others properties, such as `onclick`. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  props: Props<HTMLElementTagNameMap[Tag]> | null = null,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  // First, since a `select` takes its value only once it has options.
  fill(element, children);
  for (const [name, value] of Object.entries<unknown>(props ?? {})) {
    if (value === undefined) continue;
    if (/^(class$|style$|aria-|data-)/.test(name)) element.setAttribute(name, `${value as string}`);
    else Object.assign(element, { [name]: value });
  }
  return element;
}

/** Replaces the children of an element. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...nodes(children));
}

function nodes(child: Child): (Node | string)[] {
  if (child === false || child === null || child === undefined) return [];
  if (child instanceof Node) return [child];
  return typeof child === "object" ? child.flatMap(nodes) : [String(child)];
}

/** `kind` is any of the classes `primary`, `quiet`, `small` and `danger`. */
export function button(label: Child, onclick: () => unknown, kind = ""): HTMLButtonElement {
  return h("button", { type: "button", class: kind, onclick: () => void onclick() }, label);
}

/** Hands a file to the browser, to save. */
export function download(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a modal dialog, which is removed when it closes. */
export function dialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = button("✕", () => element.close(), "quiet");
  close.ariaLabel = "Close";
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h("header", null, h("h2", null, title), close),
    h("div", { class: "stack" }, children),
  );
  element.setAttribute("closedby", "any");
  document.body.append(element);
  element.showModal();
  return element;
}

/** A button that opens a list of commands. */
export function menu(label: Child, commands: [label: string, run: () => unknown][], kind = "quiet"): HTMLButtonElement {
  const opener = button(label, open, kind);
  opener.ariaHasPopup = "true";
  function open(): void {
    const list = h("div", {
      class: "menu",
      popover: "auto",
      ontoggle: ({ newState }) => newState === "closed" && list.remove(),
    });
    fill(
      list,
      commands.map(([name, run]) => button(name, () => (list.hidePopover(), run()))),
    );
    opener.after(list);
    list.showPopover();
    const { right, bottom } = opener.getBoundingClientRect();
    list.style.left = `${Math.max(8, right - list.offsetWidth)}px`;
    list.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - list.offsetHeight - 8))}px`;
    list.querySelector("button")?.focus();
  }
  return opener;
}

/** A text with its `code` set as such. */
export function prose(text: string): Child {
  return text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? h("code", null, part) : part));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
