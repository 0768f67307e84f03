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
    const [old, text] = [editor.text(), offer[1]()];
    const isElsewhere = ["", text, other(), ...EXAMPLE, ...Object.values(workspace.texts())].some((own) => own.trim() === old.trim());
    if (!isElsewhere && !keep("The text that was here")) return;
    editor.setText(text);
    menu.selectedIndex = 0;
    editor.view.focus();
    onChange();
  }

  /** False if the project has no room for it. */
  function keep(subject: string): boolean {
    try {
      notify(`${subject} is now the file ${workspace.add(`${letter.toLowerCase()}.kal`, editor.text())}, under Explore.`);
      return true;
    } catch (error) {
      notify(messageOf(error), { isWarning: true });
      return false;
    }
  }

  list();
  workspace.onChange((change) => (change === "files" || change === "project") && list());
  const loader = button("Load", load, "small");
  loader.title = "A text that is nowhere else is first kept as a file";
  const head = h("header", { class: "row" }, h("h2", { class: "grow" }, letter), loader, menu, button("Keep as file", () => keep("It"), "quiet small"));
  return { ...editor, element: h("section", { class: "version card", "aria-label": `Editor of ${name}` }, head, editor.element) };
}
