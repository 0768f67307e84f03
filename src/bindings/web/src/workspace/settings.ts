import { button, dialog, h } from "../dom";
import { DEFAULT_LIMITS, LEAST_LIMITS, MIB, MOST_LIMITS } from "./project";
import type { Limits } from "./project";
import { recall, remember } from "./shelf";
import type { Workspace } from "./workspace";

const THEME = "kalmar:theme";
const KEYS = [
  ["Ctrl-Enter", "Run"],
  ["Ctrl-S", "Save the open file"],
  ["Ctrl-Space", "Complete"],
  ["F1", "Help on the name at the cursor"],
  ["Ctrl-Shift-M", "List the problems, with their fixes"],
  ["Shift-Alt-F", "Format"],
  ["Ctrl-/", "Comment out"],
];

export function applyTheme(theme = recall(THEME) ?? "system"): void {
  document.documentElement.dataset.theme = theme;
}

export function describeLimits({ seconds, bytes }: Limits): string {
  return `${seconds} s · ${bytes / MIB} MiB`;
}

export function showSettings(workspace: Workspace): void {
  const field = (limit: keyof Limits, unit: number) =>
    h("input", {
      type: "number",
      required: true,
      min: String(LEAST_LIMITS[limit] / unit),
      max: String(MOST_LIMITS[limit] / unit),
      value: String(workspace.limits[limit] / unit),
    });
  const [seconds, mebibytes] = [field("seconds", 1), field("bytes", MIB)];
  const themes = ["system", "light", "dark"].map((value) => h("option", { value }, value));
  const theme = h("select", { value: document.documentElement.dataset.theme }, themes);
  function onsubmit(event: Event): void {
    event.preventDefault();
    workspace.set({ limits: { seconds: seconds.valueAsNumber, bytes: mebibytes.valueAsNumber * MIB } });
    remember(THEME, theme.value);
    applyTheme(theme.value);
    shown.close();
  }
  function reset(): void {
    seconds.valueAsNumber = DEFAULT_LIMITS.seconds;
    mebibytes.valueAsNumber = DEFAULT_LIMITS.bytes / MIB;
  }
  const row = (label: string, control: HTMLElement) => h("label", { class: "setting" }, label, control);
  const shown = dialog(
    "Settings",
    h(
      "form",
      { class: "stack", onsubmit },
      row("Time for each statement, in seconds", seconds),
      row("Memory, in MiB", mebibytes),
      h(
        "p",
        { class: "muted" },
        `These limits are this project's. A link always opens under ${describeLimits(DEFAULT_LIMITS)}.`,
      ),
      row("Theme", theme),
      h(
        "div",
        { class: "row" },
        h("span", { class: "grow" }),
        button("Default limits", reset),
        h("button", { class: "primary" }, "Apply"),
      ),
    ),
    h(
      "div",
      { class: "wide-only keys" },
      h("h3", { class: "label" }, "Keys, with ⌘ for Ctrl on a Mac"),
      KEYS.map(([keys, use]) => h("p", null, use, h("kbd", null, keys))),
    ),
  );
}
