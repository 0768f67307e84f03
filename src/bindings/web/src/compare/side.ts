import type { App } from "../app";
import { button, fill, h, messageOf } from "../dom";
import { createEditor } from "../editor";
import type { Editor } from "../editor";
import { notify } from "../notices";
import { EXAMPLE, NAMES } from "./comparison";

interface SideOptions {
  other: () => string;
  onChange: () => void;
  onRun: () => void;
}

/** One version's editor, under the ways to fill it and to keep it. */
export function createSide(app: App, side: 0 | 1, { other, onChange, onRun }: SideOptions): Editor {
  const { workspace } = app;
  const [name, letter] = [NAMES[side], "AB".charAt(side)];
  const editor = createEditor({ label: name, text: "", name: () => name, files: () => workspace.texts(), onChange, onRun });
  let offers: [label: string, text: () => string][] = [];
  const menu = h("select", { "aria-label": `What to load into ${name}` });

  function list(): void {
    const files = [...workspace.files.keys()].filter((file) => /\.kal$/i.test(file));
    offers = [
      ...files.map((file): (typeof offers)[number] => [file, () => workspace.text(file)]),
      [NAMES[side ? 0 : 1], other],
      ["the example", () => EXAMPLE[side]],
    ];
    fill(menu, h("option", { disabled: true, selected: true }, "from…"), offers.map(([label]) => h("option", null, label)));
  }

  function load(): void {
    const offer = offers[menu.selectedIndex - 1];
    if (!offer) return menu.focus();
    editor.setText(offer[1]());
    menu.selectedIndex = 0;
    editor.view.focus();
    onChange();
  }

  function keep(): void {
    try {
      notify(`It is now the file ${workspace.add(`${letter.toLowerCase()}.kal`, editor.text())}, under Explore.`);
    } catch (error) {
      notify(messageOf(error), { isWarning: true });
    }
  }

  list();
  workspace.onChange((change) => (change === "files" || change === "project") && list());
  const loader = button("Load", load, "small");
  loader.title = "Undo in the editor brings the old text back";
  const head = h("header", { class: "row" }, h("h2", { class: "grow" }, letter), loader, menu, button("Keep as file", keep, "quiet small"));
  return { ...editor, element: h("section", { class: "version card", "aria-label": `Editor of ${name}` }, head, editor.element) };
}
