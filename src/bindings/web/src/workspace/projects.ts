import { button, dialog, fill, h } from "../dom";
import type { Kept } from "./shelf";
import { blank } from "./workspace";
import type { Workspace } from "./workspace";
import "./workspace.css";

/** All that this browser holds, to open, rename or delete. */
export function showProjects(workspace: Workspace): void {
  const list = h("ul", { class: "projects" });
  const title = h("input", {
    class: "grow",
    value: workspace.title,
    maxLength: 200,
    oninput() {
      workspace.set({ title: title.value.trim() || "Untitled" });
      refresh();
    },
  });

  function row({ id, title: name, files, changed }: Kept): HTMLElement {
    const when = new Date(changed).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const about = [h("strong", null, name), h("span", { class: "muted" }, `${[...files.keys()].join(", ")} · ${when}`)];
    const opener = button(about, () => (workspace.resume(id), shown.close()), "project");
    opener.ariaCurrent = String(id === workspace.id);
    function discard(): void {
      if (!confirm(`Delete “${name}” and its files from this browser, for good?`)) return;
      workspace.discard(id);
      title.value = workspace.title;
      refresh();
      title.focus();
    }
    const deleter = button("Delete", discard, "quiet small");
    deleter.ariaLabel = `Delete ${name}`;
    return h("li", null, opener, deleter);
  }

  const refresh = () => fill(list, workspace.shelf.list().map(row));
  // The first example is not stored until something is done with it.
  workspace.set({});
  refresh();
  const shown = dialog(
    "Projects",
    h(
      "p",
      { class: "muted" },
      "Your work is kept in this browser. Each link and each example opens as a project of its own.",
    ),
    h(
      "div",
      { class: "row" },
      h("label", { class: "row grow" }, "Name", title),
      button("New project", () => (workspace.open(blank(), true), shown.close()), "primary"),
    ),
    list,
  );
}
