/** The field for a puzzle of one's own. */

import { fill, h } from "../dom";
import type { Place } from "../engine";
import { renderError } from "../results/error";

export interface FieldOptions {
  draft: string;
  onDraft(text: string): void;
  /** It rejects if the text is no puzzle. */
  onBuild(text: string): Promise<void>;
}

const NOTATION = [
  ["Sequents", ["a, a -o b |- b", "a * b", "a | b", "~a", "1", "bot"]],
  ["Bricks", ["red / ~red", "[red, blue]", "grey[red]", "=grey", "_"]],
] as const;

export function renderField(options: FieldOptions): HTMLElement {
  const mistake = h("div", { hidden: true });
  const field = h("textarea", {
    class: "mono grow",
    rows: 1,
    value: options.draft,
    spellcheck: false,
    autocapitalize: "off",
    "aria-label": "A sequent, bricks or an LLTP problem",
    oninput: () => options.onDraft(field.value),
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    },
  });

  function onPlace({ range }: Place): void {
    field.focus();
    if (range) field.setSelectionRange(range.from, range.to);
  }

  async function build(text: string): Promise<void> {
    try {
      await options.onBuild(text);
      mistake.hidden = true;
    } catch (error) {
      fill(mistake, renderError(error, { textOf: () => text, onPlace }));
      mistake.hidden = false;
    }
    field.ariaInvalid = String(!mistake.hidden);
  }

  const notation = NOTATION.map(([name, forms]) => h("span", null, `${name}: `, forms.map((own) => [h("code", null, own), " "])));
  const form = h(
    "form",
    { class: "stack mll-field", onsubmit: (event: Event) => (event.preventDefault(), void build(field.value)) },
    h("div", { class: "row" }, field, h("button", { class: "primary" }, "Build")),
    mistake,
    h("p", { class: "row muted" }, notation),
  );
  return form;
}
