import { button, h, messageOf, prose } from "../dom";
import type { Child } from "../dom";
import type { Failure, Place, Problem } from "../engine";
import "./results.css";

export interface ErrorOptions {
  /** The text that a source had when it ran, to quote its line. */
  textOf?: (source: string) => string | undefined;
  /** Makes each place a button. */
  onPlace?: (place: Place) => void;
  actions?: Child;
}

const MOST_PROBLEMS = 20;
/** Of a quoted line, on each side of the place. */
const MOST_LETTERS = 60;

/** An `EngineError` or a `Failure`, with its places, notes and hints, or anything else that was thrown. */
export function renderError(error: unknown, options: ErrorOptions = {}): HTMLElement {
  const { cause, problems = [], message = messageOf(error) } = (error ?? {}) as Partial<Failure>;
  const shown = problems.slice(0, MOST_PROBLEMS).map((own) => renderProblem(own, options));
  return h(
    "div",
    { class: cause === "limit" || cause === "stopped" ? "problem mild" : "problem", role: "alert" },
    shown.length > 0 ? shown : h("p", null, prose(message)),
    problems.length > shown.length && h("p", { class: "muted" }, `and ${problems.length - shown.length} more`),
    options.actions && h("div", { class: "row" }, options.actions),
  );
}

function renderProblem({ message, spans, notes, hint }: Problem, { textOf, onPlace }: ErrorOptions): Child {
  const places = spans.map((span) => {
    const name = `${span.source}:${span.line}:${span.column}`;
    const place =
      onPlace && span.range ? button(name, () => onPlace(span), "link") : h("span", { class: "muted" }, name);
    return h(
      "div",
      null,
      h("p", null, place, span.text && [" ", prose(span.text)]),
      quote(textOf?.(span.source), span),
    );
  });
  return [
    h("p", null, h("strong", null, prose(message))),
    places,
    notes.map((note) => h("p", null, prose(note))),
    hint && h("p", null, h("span", { class: "muted" }, "Hint: "), prose(hint)),
  ];
}

function quote(text: string | undefined, { range }: Place): Child {
  if (!text || !range) return null;
  const before = text
    .slice(Math.max(0, range.from - MOST_LETTERS), range.from)
    .split("\n")
    .at(-1)!;
  const rest = text.slice(range.from, range.from + 3 * MOST_LETTERS).split("\n")[0];
  const length = range.to - range.from;
  return h(
    "pre",
    null,
    before.trimStart(),
    h("mark", null, rest.slice(0, length)),
    rest.slice(length, length + MOST_LETTERS),
  );
}
