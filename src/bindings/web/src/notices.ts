import { button, h } from "./dom";

export interface Notice {
  isWarning?: boolean;
  /** It stays until it is dismissed, as a warning with an action does: for where work is at stake. */
  isLasting?: boolean;
  action?: { label: string; run: () => unknown };
}

export const notices = h("div", { class: "notices", role: "status" });

/** Says something at the foot of the page, in place of an earlier notice with the same words. */
export function notify(message: string, { isWarning, isLasting, action }: Notice = {}): void {
  const dismiss = button("✕", () => notice.remove(), "quiet small");
  dismiss.ariaLabel = "Dismiss";
  const act = () => {
    notice.remove();
    action?.run();
  };
  const notice = h(
    "div",
    { class: isWarning ? "notice warning" : "notice" },
    h("span", null, message),
    action && button(action.label, act, "small"),
    dismiss,
  );
  for (const earlier of [...notices.children]) if (earlier.firstChild?.textContent === message) earlier.remove();
  notices.append(notice);
  if (isLasting || (isWarning && action)) return;
  setTimeout(() => notice.remove(), isWarning || action ? 12_000 : 5000);
}
