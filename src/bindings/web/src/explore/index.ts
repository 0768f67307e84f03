import type { App } from "../app";
import { button, h } from "../dom";
import { createFileBar, saveFile } from "../workspace/files";
import { isSource } from "../workspace/project";
import { createPrompt } from "./prompt";
import { Runs } from "./runs";
import { createSource } from "./source";
import "./explore.css";

export function mount(root: HTMLElement, app: App): void {
  const { workspace } = app;
  const source = createSource(workspace, () => runs.runFile());
  const runs = new Runs(app, source);
  const prompt = createPrompt(workspace, runs);

  const keys = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘↵" : "Ctrl ↵";
  const run = button(
    ["Run", h("kbd", { class: "wide-only", "aria-hidden": true }, keys)],
    () => runs.runFile(),
    "primary",
  );
  const format = button("Format", source.format, "quiet");
  format.title = "Give the text the usual layout (Shift-Alt-F)";
  const refresh = () => (format.disabled = !isSource(workspace.current));
  workspace.onChange(refresh);
  refresh();

  root.append(
    h(
      "div",
      { class: "explore" },
      h("div", { class: "source" }, h("div", { class: "bar" }, createFileBar(workspace), format, run), source.element),
      h(
        "div",
        { class: "session" },
        h("div", { class: "bar" }, h("h2", { class: "label" }, "Results"), runs.status),
        runs.log.element,
        h("div", { class: "foot" }, runs.progress.element, prompt),
      ),
    ),
  );
  addEventListener("keydown", (event) => {
    if (root.hidden || event.defaultPrevented || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog"))
      return;
    const command = { Enter: () => runs.runFile(), s: () => saveFile(workspace) }[event.key];
    if (command) event.preventDefault();
    command?.();
  });

  // Each project runs when it is first seen.
  let seen: string | undefined;
  workspace.onChange((change) => {
    if (change !== "project") seen &&= workspace.id;
    else if (seen !== workspace.id) {
      seen = undefined;
      runs.reset();
    }
  });
  app.onShow("explore", () => {
    if (!seen) runs.runUnasked();
    seen = workspace.id;
  });
}
