import { button, dialog, download, h, menu, messageOf } from "../dom";
import type { Child } from "../dom";
import type { Format } from "../engine/language";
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

const FORMATS: Record<string, string> = {
  Json: "JSON",
  Csv: "CSV",
  Tsv: "TSV",
  Tex: "LaTeX",
  BFile: "OEIS b-file",
  Svg: "SVG",
  Png: "PNG",
  Dot: "DOT",
  Tikz: "TikZ",
};

export function downloadsOf(formats: Format[], stem: string, render: (format: string) => Promise<Uint8Array>): Download[] {
  return formats.map(({ name, extension }) => ({
    label: FORMATS[name] ?? name,
    name: `${stem}.${extension}`,
    content: () => render(name),
  }));
}

/** An answer, with a menu of its downloads, above its actions. `html` must be the library's own, which has escaped all that a user wrote. */
export function renderOutput(html: string, downloads: Download[] = [], actions: Child = null): HTMLElement {
  const answer = h("div", { class: "answer" });
  answer.innerHTML = html;
  for (const picture of answer.querySelectorAll<SVGSVGElement>(".kalmar-picture > svg")) {
    const [width, height] = [picture.width.baseVal.value, picture.height.baseVal.value];
    picture.style.cssText = `--width: ${width}px; --aspect: ${width / height}`;
  }
  const save = async (own: Download) => {
    try {
      download(own.name, await own.content());
    } catch (error) {
      notify(messageOf(error), { isWarning: true });
    }
  };
  const formats = menu(
    "↓",
    downloads.map((own) => [own.label, () => save(own)]),
    "quiet small",
  );
  formats.ariaLabel = formats.title = "Download";
  const enlarge = button("⤢", () => dialog("Picture", answer.cloneNode(true)).classList.add("enlarged"), "quiet small");
  enlarge.ariaLabel = enlarge.title = "Enlarge";
  const tools = h(
    "div",
    { class: "output-tools" },
    downloads.length > 0 && formats,
    answer.querySelector("svg") && enlarge,
  );
  return h("div", { class: "output" }, answer, tools, actions && h("div", { class: "row" }, actions));
}
