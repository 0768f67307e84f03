import { button, h } from "./dom";

export interface Notice {
  /** A warning stays until it is dismissed. */
  isWarning?: boolean;
  action?: { label: string; run: () => unknown };
}

export const notices = h("div", { class: "notices", role: "status" });

/** Says something at the foot of the page, in place of an earlier notice with the same words. */
export function notify(message: string, { isWarning, action }: Notice = {}): void {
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
  if (!isWarning) setTimeout(() => notice.remove(), action ? 12_000 : 5000);
}
