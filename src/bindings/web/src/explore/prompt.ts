import { completionStatus } from "@codemirror/autocomplete";
import { insertNewlineAndIndent } from "@codemirror/commands";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { button, h } from "../dom";
import { createEditor } from "../editor";
import { isUnfinished } from "../editor/analysis";
import { PROMPT } from "../engine/language";
import { recall, remember } from "../workspace/shelf";
import type { Workspace } from "../workspace/workspace";
import type { Runs } from "./runs";

/** The entries so far and then the one being typed, with a NUL between them. They last as long as the browser's tab. */
const HISTORY = "kalmar:prompt";
const MOST_ENTRIES = 200;

/** Enter runs an entry that is finished, and the arrows go through the earlier ones. */
export function createPrompt(workspace: Workspace, runs: Runs): HTMLElement {
  let entries = (recall(HISTORY, "sessionStorage") ?? "").split("\0");
  let at = entries.length - 1;

  function draft(text: string): void {
    at = entries.length - 1;
    entries[at] = text;
    remember(HISTORY, entries.join("\0"), "sessionStorage");
  }

  function submit(): void {
    const entry = editor.text();
    if (!entry.trim()) return;
    entries.pop();
    entries = [...entries.filter((own) => own !== entry).slice(-MOST_ENTRIES), entry, ""];
    draft("");
    editor.setText("");
    runs.enter(entry);
  }

  async function submitIfFinished(): Promise<void> {
    const { state } = view;
    const isInside = state.doc.lineAt(state.selection.main.head).number < state.doc.lines;
    // Between brackets that closed themselves, the entry only looks finished.
    const hasJustOpened = /\{\s*$/.test(state.sliceDoc(0, state.selection.main.head));
    const waits = isInside || hasJustOpened || (await isUnfinished(state));
    if (view.state.doc !== state.doc) return;
    if (waits) insertNewlineAndIndent(view);
    else submit();
  }

  function step(by: number): boolean {
    const { doc, selection } = view.state;
    const entry = entries[at + by];
    if (entry === undefined || doc.lineAt(selection.main.head).number !== (by < 0 ? 1 : doc.lines)) return false;
    at += by;
    editor.setText(entry);
    editor.reveal(entry.length);
    return true;
  }

  const unlessCompleting = (run: () => boolean) => () => completionStatus(view.state) !== "active" && run();
  const editor = createEditor({
    label: "Prompt",
    text: entries[at] ?? "",
    name: () => PROMPT,
    files: () => workspace.sources(),
    after: () => runs.definitions,
    placeholder: "Ask about these definitions",
    isField: true,
    onChange: draft,
    onRun: submit,
    extensions: Prec.high(
      keymap.of([
        { key: "Enter", run: () => (void submitIfFinished(), true) },
        { key: "ArrowUp", run: unlessCompleting(() => step(-1)) },
        { key: "ArrowDown", run: unlessCompleting(() => step(1)) },
      ]),
    ),
  });
  const { view } = editor;
  return h(
    "div",
    { class: "prompt" },
    h("span", { "aria-hidden": true }, "›"),
    editor.element,
    button("Enter", submit),
  );
}
