import type { ChangeDesc, EditorState, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { createEditor } from "../editor";
import { formatText, reanalyse } from "../editor/analysis";
import type { Place } from "../engine";
import { isSource } from "../workspace/project";
import type { Workspace } from "../workspace/workspace";

export interface Source {
  element: HTMLElement;
  format: () => void;
  /** From now on, `reveal` takes places in the files as they are now, wherever later edits move them. */
  pin(): void;
  reveal(place: Place): void;
}

/** The editor of the workspace's open file. Each file keeps its cursor and its history. */
export function createSource(workspace: Workspace, onRun: () => void): Source {
  let [project, shown] = [workspace.id, workspace.current];
  const states = new Map<string, EditorState>();
  const edits = new Map<string, ChangeDesc[]>();
  const editor = createEditor({
    label: "Source",
    text: "",
    name: () => shown,
    files: () => workspace.sources(),
    placeholder: "game take(n) { move self(n - k) for k in [1, 3, 4] }",
    onChange: (text) => workspace.write(shown, text),
    onRun,
    extensions: EditorView.updateListener.of(
      ({ docChanged, changes }) => docChanged && edits.get(shown)?.push(changes.desc),
    ),
  });
  const { view } = editor;
  const isCurrent = (doc: Text) => doc.toString() === workspace.text();

  function show(): void {
    shown = workspace.current;
    const kept = states.get(shown);
    view.setState(kept && isCurrent(kept.doc) ? kept : editor.stateOf(workspace.text(), !isSource(shown)));
    view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { yMargin: 40 }) });
  }

  workspace.onChange((change) => {
    const isOther = change === "project" && project !== workspace.id;
    project = workspace.id;
    if (change === "settings") return;
    if (isOther) states.clear();
    else states.set(shown, view.state);
    if (isOther || shown !== workspace.current || !isCurrent(view.state.doc)) show();
    else if (change !== "text") reanalyse(view);
  });
  show();

  return {
    element: editor.element,
    format: () => void formatText(view),
    pin() {
      edits.clear();
      for (const name of workspace.files.keys()) edits.set(name, []);
    },
    reveal({ source, range }) {
      if (!range || !workspace.files.has(source)) return;
      workspace.select(source);
      const moved = (at: number, side: number) =>
        (edits.get(source) ?? []).reduce((place, edit) => edit.mapPos(Math.min(place, edit.length), side), at);
      editor.reveal(moved(range.from, 1), moved(range.to, -1));
    },
  };
}
