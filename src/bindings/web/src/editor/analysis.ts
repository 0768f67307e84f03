import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Diagnostic } from "@codemirror/lint";
import { Facet, StateEffect, StateField } from "@codemirror/state";
import type { EditorState, Extension } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap, showTooltip, ViewPlugin } from "@codemirror/view";
import type { DecorationSet, Tooltip, ViewUpdate } from "@codemirror/view";
import { h, messageOf, prose } from "../dom";
import { Engine } from "../engine";
import { complete, format, help, inspect } from "../engine/language";
import type { Inspection, Text, Token } from "../engine/language";
import { notify } from "../notices";

/** All editors share it. It runs nothing, so it answers while a run is at work. */
const engine = new Engine();
/** A mistake is underlined only once the typing pauses, in milliseconds. */
const PAUSE = 400;

const context = Facet.define<(source: string) => Text>();
const textOf = (state: EditorState) => state.facet(context)[0](state.doc.toString());

/** Highlighting, problems, completion, help and formatting, for the text that `describe` makes of the editor's. */
export function analysis(describe: (source: string) => Text): Extension {
  return [
    context.of(describe),
    colours,
    inspector,
    explanation,
    autocompletion({ override: [offers], icons: false }),
    hoverTooltip(helpAt, { hideOnChange: true }),
    keymap.of([
      // Without an open list of completions, Tab leaves the editor.
      { key: "Tab", run: acceptCompletion },
      { key: "Shift-Alt-f", run: (view) => (void formatText(view), true) },
      { key: "F1", run: (view) => (void explain(view), true) },
      ...lintKeymap,
    ]),
  ];
}

/** Looks at the text again, when what it builds on has changed. */
export function reanalyse(view: EditorView): void {
  void view.plugin(inspector)?.refresh();
}

export async function isUnfinished(state: EditorState): Promise<boolean> {
  return (await inspect(engine, textOf(state)).catch(() => null))?.isUnfinished ?? false;
}

export async function formatText(view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  try {
    const insert = await format(engine, textOf(view.state));
    if (view.state.doc !== doc || insert === doc.toString()) return;
    const changes = view.state.changes({ from: 0, to: doc.length, insert });
    const formatted = changes.apply(doc);
    const line = formatted.line(Math.min(doc.lineAt(selection.main.head).number, formatted.lines));
    view.dispatch({ changes, selection: { anchor: line.to }, userEvent: "format" });
  } catch (error) {
    notify(`Not formatted: ${messageOf(error)}`);
  }
}

const setColours = StateEffect.define<DecorationSet>();

const colours = StateField.define({
  create: () => Decoration.none,
  update: (old, { changes, effects }) => effects.find((effect) => effect.is(setColours))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const COLOURED = new Set(["keyword", "comment", "number", "constant", "text", "game", "function"]);

function coloured(tokens: Token[], source: string): DecorationSet {
  const marks = tokens.flatMap(({ kind, isDefinition, from, to }) => {
    // Reports such as `plot` are part of the syntax, and look like calls.
    const look = kind === "name" && source[to] === "(" ? "function" : kind;
    if (!COLOURED.has(look) || from === to) return [];
    return Decoration.mark({ class: `token-${look}${isDefinition ? " token-definition" : ""}` }).range(from, to);
  });
  return Decoration.set(marks, true);
}

/** Has one question under way at a time, so fast typing builds up no queue. */
const inspector = ViewPlugin.fromClass(
  class {
    private isAsking = false;
    private isStale = false;
    private isGone = false;
    private timer: number | undefined;

    constructor(private readonly view: EditorView) {
      queueMicrotask(() => void this.refresh());
    }

    update({ docChanged }: ViewUpdate): void {
      if (docChanged) queueMicrotask(() => void this.refresh());
    }

    destroy(): void {
      this.isGone = true;
      clearTimeout(this.timer);
    }

    async refresh(): Promise<void> {
      clearTimeout(this.timer);
      this.isStale = this.isAsking;
      if (this.isAsking || this.isGone) return;
      const { view } = this;
      const text = textOf(view.state);
      this.isAsking = true;
      // A run reports an engine that fails. Here the text just stays plain.
      const found = await inspect(engine, text).catch(() => null);
      this.isAsking = false;
      if (this.isStale) return this.refresh();
      if (!found || this.isGone) return;
      view.dispatch({ effects: setColours.of(coloured(found.tokens, text.source)) });
      const problems = found.problems.map((problem) => diagnostic(problem, text));
      const underline = () => view.dispatch(setDiagnostics(view.state, problems));
      this.timer = window.setTimeout(underline, problems.length > 0 ? PAUSE : 0);
    }
  },
);

function diagnostic({ range, message, notes, hint, fix }: Inspection["problems"][number], text: Text): Diagnostic {
  const remarks = [...notes, ...(hint ? [hint] : [])].map((line) => h("p", { class: "muted" }, prose(line)));
  const apply = (view: EditorView) => {
    if (view.state.doc.toString() !== text.source || !fix?.range) return;
    view.dispatch({ changes: { ...fix.range, insert: fix.insert }, userEvent: "fix" });
    view.focus();
  };
  return {
    ...range,
    severity: "error",
    message,
    renderMessage: () => h("div", null, h("p", null, prose(message)), remarks),
    actions: fix?.range && fix.source === text.name ? [{ name: "Fix", apply }] : [],
  };
}

function helpCard(head: string, text: string, example?: string | null): HTMLElement {
  return h(
    "div",
    { class: "help" },
    h("code", { class: "token-definition" }, head),
    text && h("p", null, prose(text)),
    example && h("code", { class: "muted" }, example),
  );
}

async function helpAt(view: EditorView, at: number): Promise<Tooltip | null> {
  const found = await help(engine, textOf(view.state), at).catch(() => null);
  if (!found) return null;
  const { range, head, text, example } = found;
  return { pos: range.from, end: range.to, above: true, create: () => ({ dom: helpCard(head, text, example) }) };
}

const setExplanation = StateEffect.define<Tooltip | null>();

/** Help that was asked for by a key. It stays until the cursor moves or leaves. */
const explanation = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, docChanged, selection }) {
    const effect = effects.find((own) => own.is(setExplanation));
    return effect ? effect.value : docChanged || selection ? null : shown;
  },
  provide: (field) => [
    showTooltip.from(field),
    EditorView.focusChangeEffect.of((_, hasFocus) => (hasFocus ? null : setExplanation.of(null))),
  ],
});

async function explain(view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  const tooltip = await helpAt(view, selection.main.head);
  if (view.state.doc === doc) view.dispatch({ effects: setExplanation.of(tooltip) });
}

async function offers(asked: CompletionContext): Promise<CompletionResult | null> {
  if (!asked.explicit && !asked.matchBefore(/[\p{L}_][\p{L}\p{N}_]+$|[^.]\.[\p{L}_]?$/u)) return null;
  const found = await complete(engine, textOf(asked.state), asked.pos).catch(() => null);
  if (!found) return null;
  // A word that is whole needs no list, and Enter after it must start a new line.
  const typed = asked.state.sliceDoc(found.range.from, found.range.to);
  if (!asked.explicit && found.offers.some(({ word }) => word === typed)) return null;
  const options = found.offers.map(({ word, kind, head, help }) => ({
    label: word,
    detail: kind ?? undefined,
    info: head ? () => helpCard(head, help) : undefined,
  }));
  return { from: found.range.from, options, filter: false, getMatch: () => [0, typed.length] };
}
