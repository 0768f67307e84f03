import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentService } from "@codemirror/language";
import { Annotation, EditorState, Prec } from "@codemirror/state";
import type { Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { h } from "../dom";
import type { Files } from "../engine";
import { analysis } from "./analysis";
import { marks, setMarks } from "./marks";
import type { Mark } from "./marks";
import "./editor.css";

export type { Mark };

export interface EditorOptions {
  /** What a screen reader calls it. */
  label: string;
  text: string;
  /** The name of the text, and the files that it may use. */
  name: () => string;
  files: () => Files;
  /** The sources whose definitions the text continues from. */
  after?: () => [name: string, source: string][];
  /** After each edit by the user. */
  onChange?: (text: string) => void;
  /** On Ctrl-Enter or Cmd-Enter. */
  onRun?: () => void;
  placeholder?: string;
  /** Without line numbers, and as high as its text. */
  isField?: boolean;
  extensions?: Extension;
}

export interface Editor {
  /** It fills the height that it is given, and scrolls. */
  element: HTMLElement;
  view: EditorView;
  text(): string;
  /** Undo brings the old text back. It does not call `onChange`. */
  setText(text: string): void;
  /** A fresh state for another file, to pass to `view.setState`. Data is not analysed. */
  stateOf(text: string, isData?: boolean): EditorState;
  /** Tints these lines in place of those before, and scrolls to the first. */
  markLines(marks: Mark[]): void;
  /** Selects a range, scrolls to it and takes the focus. */
  reveal(from: number, to?: number): void;
}

const isSet = Annotation.define<true>();

/** Kalmar's layout: a line is indented once more than one that ends in an open bracket. */
const indentation = indentService.of((context, at) => {
  const line = context.lineAt(at, -1).text;
  const opens = /[{[(]\s*$/.test(line) && !/^\s*[}\])]/.test(context.textAfterPos(at));
  return line.search(/\S|$/) + (opens ? context.unit : 0);
});

/** Tab is not bound, so it always leaves the editor. */
export function createEditor(options: EditorOptions): Editor {
  const { onRun, onChange } = options;
  const extensions = [
    options.extensions ?? [],
    options.isField ? [] : [lineNumbers(), highlightActiveLineGutter()],
    onRun
      ? Prec.highest(keymap.of(["Mod-Enter", "Ctrl-Enter"].map((key) => ({ key, run: () => (onRun(), true) }))))
      : [],
    options.placeholder ? placeholder(options.placeholder) : [],
    history(),
    drawSelection(),
    highlightSpecialChars(),
    bracketMatching(),
    closeBrackets(),
    indentation,
    marks,
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
    EditorState.languageData.of(() => [
      { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
    ]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": options.label }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((own) => own.annotation(isSet))) onChange?.(state.doc.toString());
    }),
  ];
  const analysed = analysis((source) => ({
    name: options.name(),
    source,
    files: options.files(),
    after: options.after?.(),
  }));
  const stateOf = (doc: string, isData = false) =>
    EditorState.create({ doc, extensions: [isData ? [] : analysed, extensions] });
  const element = h("div", { class: options.isField ? "editor field" : "editor" });
  const view = new EditorView({ state: stateOf(options.text), parent: element });
  const text = () => view.state.doc.toString();
  return {
    element,
    view,
    text,
    stateOf,
    setText(insert) {
      if (insert === text()) return;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: isSet.of(true) });
    },
    markLines(wanted) {
      const { doc } = view.state;
      const lines = wanted.filter(({ line }) => line >= 1 && line <= doc.lines);
      const scroll = lines.slice(0, 1).map(({ line }) => EditorView.scrollIntoView(doc.line(line).from));
      view.dispatch({ effects: [setMarks.of(lines), ...scroll] });
    },
    reveal(from, to = from) {
      const [anchor = 0, head] = [from, to].map((at) => Math.min(at, view.state.doc.length));
      view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
  };
}
