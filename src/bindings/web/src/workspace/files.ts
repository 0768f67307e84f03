import * as v from "valibot";
import { dialog, download, fill, h, menu, messageOf } from "../dom";
import { notify } from "../notices";
import { FileName, isSource, MIB, textOf, unusedName, withNewlines } from "./project";
import { isStorable } from "./shelf";
import type { Workspace } from "./workspace";

const MOST_BYTES = 16 * MIB;

/** The row of the project's files, and the menu of what can be done with them. */
export function createFileBar(workspace: Workspace): HTMLElement[] {
  const names = h("nav", { class: "files", "aria-label": "Files" });
  function refresh(): void {
    const hadFocus = names.contains(document.activeElement);
    const tabs = [...workspace.files.keys()].map((name) =>
      h(
        "button",
        { "aria-current": name === workspace.current, title: name, onclick: () => workspace.select(name) },
        name,
      ),
    );
    fill(names, tabs);
    const open = tabs.find((tab) => tab.ariaCurrent === "true");
    open?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (hadFocus) open?.focus();
  }
  workspace.onChange((change) => (change === "project" || change === "files") && refresh());
  refresh();

  const picker = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => void openFiles(workspace, [...(picker.files ?? [])]).then(() => (picker.value = "")),
  });
  const unused = () => unusedName("new.kal", (name) => workspace.files.has(name));
  const commands: [string, () => void][] = [
    ["New…", () => askName("New file", unused(), (name) => workspace.select(workspace.add(name, "")))],
    ["Open…", () => picker.click()],
    ["Save", () => saveFile(workspace)],
    ["Rename…", () => askName("Rename", workspace.current, (name) => workspace.rename(workspace.current, name))],
    ["Delete", () => deleteFile(workspace)],
  ];
  return [names, menu(["File", h("span", { class: "caret" })], commands), picker];
}

function askName(title: string, value: string, use: (name: string) => void): void {
  const field = h("input", {
    class: "grow mono",
    value,
    autofocus: true,
    spellcheck: false,
    "aria-label": "File name",
  });
  const fault = h("p", { role: "alert", style: "color: var(--bad)" });
  function onsubmit(event: Event): void {
    event.preventDefault();
    try {
      const name = v.parse(FileName, field.value.trim());
      use(v.parse(FileName, name.includes(".") ? name : `${name}.kal`));
      shown.close();
    } catch (error) {
      fault.textContent = messageOf(error);
    }
  }
  const shown = dialog(
    title,
    h("form", { class: "row", onsubmit }, field, h("button", { class: "primary" }, "OK")),
    fault,
  );
  field.setSelectionRange(0, value.search(/\.[^.]*$|$/));
}

export function saveFile({ current, files }: Workspace): void {
  download(current.split("/").at(-1)!, files.get(current) ?? "");
}

function deleteFile(workspace: Workspace): void {
  if (confirm(`Delete ${workspace.current} from this project, for good?`)) workspace.remove(workspace.current);
}

/** Adds files from the user's disk beside those that are there, and opens the last source among them. */
export async function openFiles(workspace: Workspace, files: File[]): Promise<void> {
  for (const file of files) {
    try {
      if (file.size > MOST_BYTES) throw new Error("A file has at most 16 MiB here.");
      const wanted = v.parse(FileName, file.name.normalize());
      const bytes = new Uint8Array(await file.arrayBuffer());
      const text = textOf(bytes);
      if (text === undefined) throw new Error("It is not text in UTF-8 or UTF-16. Save it as UTF-8.");
      const content = isSource(wanted) ? withNewlines(text) : bytes;
      const name = workspace.add(wanted, content);
      if (isSource(name)) workspace.select(name);
      if (name !== wanted) notify(`There is a ${wanted} already, so this one is ${name}.`, { isWarning: true });
      else if (!isSource(name)) notify(`Added ${name}, for read("${name}").`);
      if (!isStorable(content))
        notify(`${name} is over 1 MiB, so after a reload you will need to open it again.`, { isWarning: true });
    } catch (error) {
      notify(`${file.name} was not opened. ${messageOf(error)}`, { isWarning: true });
    }
  }
}

/** A file may be dropped anywhere. This goes before the editor, which would paste it into the open file. */
export function acceptDrops(onFiles: (files: File[]) => void): void {
  function take(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  }
  for (const type of ["dragover", "drop"] as const) addEventListener(type, take, { capture: true });
}
