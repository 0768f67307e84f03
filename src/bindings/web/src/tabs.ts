import type { App } from "./app";
import { button, fill, h, messageOf } from "./dom";
import { TABS } from "./workspace/project";
import type { TabName } from "./workspace/project";
import type { Workspace } from "./workspace/workspace";

interface View {
  mount(root: HTMLElement, app: App): void;
}

const LABELS: Record<TabName, string> = { explore: "Explore", compare: "Compare", play: "Play", mllego: "MLL-EGO" };
const VIEWS = import.meta.glob<View>("./{explore,compare,play,mllego}/index.ts");

/** The row of tabs and their panels. A view is loaded when it is first shown. */
export function createTabs(workspace: Workspace): { list: HTMLElement; panels: HTMLElement; app: App } {
  const tabs = TABS.map((name) => ({
    name,
    tab: h(
      "button",
      { role: "tab", id: `tab-${name}`, "aria-controls": `panel-${name}`, onclick: () => app.showTab(name) },
      LABELS[name],
    ),
    panel: h("section", { role: "tabpanel", id: `panel-${name}`, "aria-labelledby": `tab-${name}`, hidden: true }),
    listeners: [] as ((argument: unknown) => void)[],
    mounted: undefined as Promise<void> | undefined,
  }));
  const named = (name: TabName) => tabs[TABS.indexOf(name)];

  async function mount(name: TabName): Promise<void> {
    const { panel } = named(name);
    try {
      (await VIEWS[`./${name}/index.ts`]()).mount(panel, app);
    } catch (error) {
      const message = h("p", null, `This tab could not be loaded: ${messageOf(error)}`);
      fill(
        panel,
        h(
          "div",
          { class: "empty" },
          message,
          button("Reload", () => location.reload()),
        ),
      );
    }
  }

  async function show(name: TabName, argument?: unknown): Promise<void> {
    const shown = named(name);
    const hadFocus = tabs.some((own) => own !== shown && own.panel.contains(document.activeElement));
    for (const own of tabs) {
      own.panel.hidden = own !== shown;
      own.tab.ariaSelected = String(own === shown);
      own.tab.tabIndex = own === shown ? 0 : -1;
    }
    if (hadFocus) shown.tab.focus();
    await (shown.mounted ??= mount(name));
    for (const listener of shown.listeners) listener(argument);
  }

  const app: App = {
    workspace,
    limits: () => workspace.limits,
    showTab(name, argument) {
      workspace.set({ tab: name });
      void show(name, argument);
    },
    onShow: (view, listener) => void named(view).listeners.push(listener),
    state: (view) => workspace.state(view),
    setState: (view, value) => workspace.setState(view, value),
    onState: (view, listener) =>
      workspace.onChange((change) => change === "project" && listener(workspace.state(view))),
  };

  function onkeydown({ key }: KeyboardEvent): void {
    const at = TABS.indexOf(workspace.tab);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[key];
    if (to === undefined) return;
    const { name, tab } = tabs.at(to % tabs.length)!;
    app.showTab(name);
    tab.focus();
  }

  // After the views have heard of the new project.
  workspace.onChange((change) => change === "project" && queueMicrotask(() => void show(workspace.tab)));
  void show(workspace.tab);
  const list = h(
    "div",
    { role: "tablist", class: "tabs", "aria-label": "Views", onkeydown },
    tabs.map(({ tab }) => tab),
  );
  return {
    list,
    panels: h(
      "main",
      null,
      tabs.map(({ panel }) => panel),
    ),
    app,
  };
}
