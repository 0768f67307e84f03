import type { App } from "../app";
import { button, fill, h } from "../dom";
import { Engine } from "../engine";
import type { Failure, Place, Progress } from "../engine";
import { render } from "../engine/language";
import type { KeptAnswer } from "../engine/language";
import { renderError } from "../results/error";
import { downloadsOf, renderOutput } from "../results/output";
import { createProgress } from "../results/progress";
import { setUnfinished, unfinished } from "../workspace/unfinished";
import { marksOf } from "./causes";
import { comparisonOf, NAMES } from "./comparison";
import type { Comparison, Pair } from "./comparison";
import { createSide } from "./side";
import "./compare.css";

type Event = (KeptAnswer & { causes: Place[] }) | Progress | { kind: "remark"; text: string } | { kind: "failure"; failure: Failure };

export function mount(root: HTMLElement, app: App): void {
  const engine = new Engine();
  const progress = createProgress(() => engine.stop());
  const side = (own: 0 | 1) => createSide(app, own, { other: (): string => sides[own ? 0 : 1].text(), onChange, onRun: () => void run() });
  const sides: Pair<ReturnType<typeof createSide>> = [side(0), side(1)];
  const game = h("input", { class: "mono", placeholder: "every definition", spellcheck: false, oninput: onChange });
  const range = h("input", { class: "mono", placeholder: "n in 0..99", spellcheck: false, oninput: onChange });
  const misere = h("input", { type: "checkbox", oninput: onChange });
  const verdict = h("span", { role: "status" });
  const report = h("div", { class: "report stack", "aria-label": "Report", role: "region" });
  /** The comparison that the report is of. */
  let latest: Comparison | undefined;
  let isRunning = false;

  const present = (): Comparison => ({ texts: [sides[0].text(), sides[1].text()], game: game.value, range: range.value, misere: misere.checked });
  const say = (text: string, tone = "") => fill(verdict, text && h("span", { class: `badge ${tone}` }, text));

  function onChange(): void {
    app.setState("compare", present());
    report.classList.add("stale");
    say("changed since this report", "warn");
  }

  function mark(causes: Place[], texts: Pair<string>): void {
    if (sides.some((own, at) => own.text() !== texts[at])) return;
    marksOf(causes, texts).forEach((marks, at) => sides[at].markLines(marks));
  }

  function failure(error: unknown, { texts }: Comparison): HTMLElement {
    const textOf = (source: string) => texts[NAMES.indexOf(source)] ?? app.workspace.text(source);
    const onPlace = ({ source, range }: Place) => range && sides[NAMES.indexOf(source)]?.reveal(range.from, range.to);
    return renderError(error, { textOf, onPlace });
  }

  function entry({ id, html, formats, causes }: KeptAnswer & { causes: Place[] }, { texts }: Comparison): HTMLElement {
    const downloads = downloadsOf(formats, "diff", (format) => render(engine, id, format));
    const isMarkable = causes.some(({ source }) => NAMES.includes(source));
    const marker = isMarkable && button("Mark the cause", () => (mark(causes, texts), sides[0].element.scrollIntoView({ block: "nearest" })), "small");
    return h("div", { class: "card" }, renderOutput(html, downloads, marker));
  }

  async function run(): Promise<void> {
    if (isRunning) engine.stop();
    const asked = (latest = present());
    const project = app.workspace.id;
    let [isMarked, isStopped] = [false, false];
    const onEvent = (event: Event) => {
      if (event.kind === "progress") return progress.update(event);
      if (event.kind === "remark") return report.append(h("p", { class: "muted" }, event.text));
      if (event.kind === "failure") return report.append(failure(event.failure, asked));
      if (event.kind !== "answer") return;
      report.append(entry(event, asked));
      if (!isMarked) mark(event.causes, asked.texts);
      isMarked ||= event.causes.length > 0;
    };
    const request = {
      versions: NAMES.map((name, at) => [name, asked.texts[at]]),
      games: [asked.game.trim()].filter(Boolean),
      clauses: asked.range.trim() || null,
      misere: asked.misere,
      files: app.workspace.texts(),
      limits: app.limits(),
    };
    fill(report);
    report.classList.remove("stale");
    mark([], asked.texts);
    say("");
    progress.start("Comparing");
    isRunning = true;
    setUnfinished("compare", project, "run");
    const differs = await engine.call<boolean, Event>("compare.run", request, onEvent).catch((error: unknown) => {
      isStopped = (error as Partial<Failure>).cause === "stopped";
      if (asked === latest) report.append(failure(error, asked));
    });
    if (asked !== latest) return;
    if (!isStopped) setUnfinished("compare", project, null);
    isRunning = false;
    progress.finish();
    if (report.classList.contains("stale") || differs === undefined) return;
    say(differs ? "they differ" : "no difference found", differs ? "warn" : "good");
  }

  function open(state: unknown): void {
    const comparison = comparisonOf(state);
    sides.forEach((own, at) => own.view.setState(own.stateOf(comparison.texts[at])));
    [game.value, range.value, misere.checked] = [comparison.game, comparison.range, comparison.misere];
    if (isRunning) engine.stop();
    [latest, isRunning] = [undefined, false];
    progress.finish();
  }

  function runUnasked(): void {
    if (!unfinished("compare", app.workspace.id)) return void run();
    say("");
    fill(report, h("p", { class: "muted" }, "The last comparison did not finish, so it has not been started again."));
  }

  const controls = h(
    "form",
    { class: "row controls", onsubmit: (event: SubmitEvent) => (event.preventDefault(), void run()) },
    h("button", { class: "primary", title: "Ctrl-Enter" }, "Compare"),
    h("label", null, "Game ", game),
    h("label", null, "for ", range),
    h("label", null, misere, " misère"),
    verdict,
  );
  const legend = h(
    "p",
    { class: "legend muted" },
    h("span", { class: "warn" }, "makes a move that the other version lacks"),
    h("span", { class: "accent" }, "the same place in the other version"),
  );
  const versions = h("div", { class: "versions" }, sides.map(({ element }) => element));
  fill(root, h("div", { class: "compare page stack" }, versions, legend, controls, progress.element, report));
  open(app.state("compare"));
  app.onState("compare", open);
  app.onShow("compare", () => latest ?? runUnasked());
}
