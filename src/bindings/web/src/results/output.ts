import { button, download, h, messageOf } from "../dom";
import type { Child } from "../dom";
import { notify } from "../notices";
import "../../../../render/html.css";
import "./results.css";

/** One of an answer's formats. */
export interface Download {
  /** Such as `SVG`. */
  label: string;
  /** The name of the file. */
  name: string;
  content(): Promise<string | Uint8Array> | string | Uint8Array;
}

/** An answer, above its actions and downloads. `html` must be the library's own, which has escaped all that a user wrote. */
export function renderOutput(html: string, downloads: Download[] = [], actions: Child = null): HTMLElement {
  const answer = h("div", { class: "answer" });
  answer.innerHTML = html;
  const save = async (own: Download) => {
    try {
      download(own.name, await own.content());
    } catch (error) {
      notify(messageOf(error), { isWarning: true });
    }
  };
  const buttons = downloads.map((own) => {
    const element = button(own.label, () => save(own), "quiet small");
    element.ariaLabel = element.title = `Download as ${own.label}`;
    return element;
  });
  const formats = buttons.length > 0 && h("span", { class: "formats" }, h("span", { "aria-hidden": true }, "↓"), buttons);
  return h("div", { class: "output" }, answer, (actions || formats) && h("div", { class: "actions" }, actions, formats));
}
