import { button, h, messageOf } from "./dom";
import logo from "./logo.svg";
import { notices, notify } from "./notices";
import opening from "./opening.kal?raw";
import { createTabs } from "./tabs";
import { acceptDrops, openFiles } from "./workspace/files";
import { projectOf } from "./workspace/project";
import { showProjects } from "./workspace/projects";
import { applyTheme, describeLimits, showSettings } from "./workspace/settings";
import { followLink, showShare } from "./workspace/share";
import { Workspace } from "./workspace/workspace";

function createTools(workspace: Workspace): HTMLElement {
  const limits = h("span", { class: "wide-only" });
  const settings = button(
    [h("span", { "aria-hidden": true }, "⚙\uFE0E "), limits],
    () => showSettings(workspace),
    "quiet",
  );
  const gallery = () =>
    import("./workspace/gallery").then(
      ({ showGallery }) => showGallery(workspace),
      (error) => notify(`The gallery could not be loaded: ${messageOf(error)}`, { isWarning: true }),
    );
  function refresh(): void {
    document.title = `${workspace.title} · Kalmar`;
    limits.textContent = describeLimits(workspace.limits);
    settings.ariaLabel = settings.title = `Settings and limits: ${limits.textContent}`;
  }
  workspace.onChange(refresh);
  refresh();
  return h(
    "div",
    { class: "tools" },
    settings,
    button("Projects", () => showProjects(workspace), "quiet"),
    button("Gallery", gallery, "quiet"),
    button("Share", () => showShare(workspace)),
  );
}

async function start(): Promise<void> {
  applyTheme();
  const workspace = new Workspace(projectOf("Welcome", "welcome.kal", opening));
  workspace.shelf.reportUnreadable();
  await followLink(workspace);

  const { list, panels, app } = createTabs(workspace);
  const brand = h("h1", { class: "brand" }, h("img", { src: logo, alt: "" }), "Kalmar");
  document.body.append(h("header", { class: "top" }, brand, list, createTools(workspace)), panels, notices);

  addEventListener("hashchange", () => void followLink(workspace));
  addEventListener("focus", () => workspace.refresh());
  addEventListener("beforeunload", (event) => workspace.shelf.hasUnstored && event.preventDefault());
  acceptDrops((files) => void openFiles(workspace, files).then(() => app.showTab("explore")));
}

void start();
