import { button, dialog, h, messageOf } from "../dom";
import { notify } from "../notices";
import { fromFragment, sharedPart, toFragment } from "./link";
import type { Workspace } from "./workspace";

/** Opens the link in the address bar, if there is one, and takes it out, so that a reload shows the work done since. */
export async function followLink(workspace: Workspace): Promise<void> {
  const { hash, pathname, search } = location;
  if (!hash) return;
  history.replaceState(null, "", pathname + search);
  try {
    workspace.open(await fromFragment(hash));
  } catch (error) {
    notify(`${messageOf(error)} Your own work is as it was.`, { isWarning: true });
  }
}

export async function showShare(workspace: Workspace): Promise<void> {
  const { title, files, current, tab } = workspace;
  const part = sharedPart({ title, files: new Map(files), current, tab, states: { [tab]: workspace.state(tab) } });
  let link: string;
  try {
    link = new URL(await toFragment(part), location.href).href;
  } catch (error) {
    return notify(`${messageOf(error)} Save the files, and send those.`, { isWarning: true });
  }
  const field = h("input", {
    class: "grow mono",
    readOnly: true,
    value: link,
    "aria-label": "Link",
    onfocus: () => field.select(),
  });
  const status = h(
    "p",
    { class: "muted", role: "status" },
    link.length > 8000 && "It is long, and some mail and chat programs may cut it.",
  );
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = "Copied.";
    } catch {
      field.focus();
      status.textContent = "This browser does not let the page copy. The link is selected, for you to copy.";
    }
  }
  const names = [...part.files.keys()].map((name, at) => [at > 0 && ", ", h("code", null, name)]);
  const held = tab === "mllego" ? "this puzzle" : [names, tab !== "explore" && ", and what this tab shows"];
  const copier = button("Copy", copy, "primary");
  copier.autofocus = true;
  dialog(
    "Share",
    h("p", null, "The link itself holds ", held, ". Nothing is uploaded."),
    h("div", { class: "row" }, field, copier),
    status,
  );
}
