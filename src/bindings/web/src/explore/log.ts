import type { PlayRequest } from "../app";
import { fromUint8Array } from "js-base64";
import * as v from "valibot";
import { button, download, fill, h, messageOf, prose } from "../dom";
import type { Child } from "../dom";
import type { Failure, Files, Place } from "../engine";
import { PROMPT } from "../engine/language";
import type { Answer, Ending, RunEvent } from "../engine/language";
import { notify } from "../notices";
import { renderError } from "../results/error";
import { downloadsOf, renderOutput } from "../results/output";
import { FileName, textOf } from "../workspace/project";
import { showSettings } from "../workspace/settings";
import type { Workspace } from "../workspace/workspace";

/** What one run may put on the page, and one statement, which so leaves room for the next. */
const MOST_OUTPUTS = 3000;
const MOST_OF_STATEMENT = 500;
const MOST_LETTERS = 16_000_000;

const PICTURES: Record<string, string> = { svg: "image/svg+xml", png: "image/png" };

/** The list of results. */
export class Log {
  private readonly list = h("div", { class: "entries" });
  private readonly note = h("div", { class: "empty" });
  readonly element = h(
    "div",
    { class: "log", role: "region", "aria-label": "Results", tabIndex: 0 },
    this.list,
    this.note,
  );

  /** The note shows while there is no result. */
  clear(...note: Child[]): void {
    fill(this.list);
    fill(this.note, note.length > 0 ? note : "The value of each expression and the verdict of each check appear here.");
  }

  add(entry: HTMLElement): void {
    this.list.append(entry);
  }
}

interface Actions {
  workspace: Workspace;
  reveal: (place: Place) => void;
  play: (request: Omit<PlayRequest, "entries">) => void;
}

/** What one run shows in the log: an entry for each statement that has something to say, or one for all of a prompt's. */
export class Transcript {
  /** Of the statement that is running. */
  line = 1;
  private entry: HTMLElement | undefined;
  private place: Place | undefined;
  private readonly shown = { outputs: 0, ofStatement: 0, letters: 0 };
  private omission: HTMLElement | undefined;
  private readonly endings: Partial<Record<Ending, number>> = {};
  private isScrolling = false;

  constructor(
    private readonly log: Log,
    private readonly name: string,
    private readonly texts: Files,
    private readonly actions: Actions,
  ) {
    if (name === PROMPT) this.show(null);
  }

  receive(event: RunEvent): void {
    if (event.kind === "statement") {
      this.moveTo(event.place);
      this.shown.ofStatement = 0;
      this.omission = undefined;
      if (this.name !== PROMPT) this.entry = undefined;
    } else if (event.kind === "ending") {
      const { ending, failure } = event;
      this.endings[ending] = (this.endings[ending] ?? 0) + 1;
      if (failure && this.endings[ending] <= MOST_OF_STATEMENT) this.show(this.error(failure));
      if (ending === "skipped" && this.hasRoom(0)) this.remark("Skipped: it needs a value that is missing.");
      if (this.entry) this.entry.dataset.ending = ending;
    } else if (event.kind === "answer") {
      if (this.hasRoom(event.html.length)) this.show(this.answer(event));
    } else if (event.kind === "file") {
      if (this.hasRoom(event.bytes.length)) this.show(this.file(event.name, event.bytes));
    } else if (event.kind !== "progress" && this.hasRoom(0)) {
      if (event.kind === "remark") this.remark(event.text);
      else if (event.kind === "failure") this.show(this.error(event.failure));
      else
        this.show(
          h("div", { class: "row" }, this.player(event.position, event.misere, event.side), h("code", null, event.position)),
        );
    }
  }

  remark(text: string): void {
    this.show(h("p", { class: "remark" }, prose(text)));
  }

  /** The text was refused, or the engine was stopped or lost. */
  abort(error: unknown, isStopped: boolean): void {
    if (isStopped) return this.remark("Stopped.");
    this.endings.stopped = (this.endings.stopped ?? 0) + 1;
    this.show(this.error(error));
  }

  summary(): Child {
    const { proved, passed, failed, stopped } = this.endings;
    const badge = (count: number | undefined, words: string, tone: string) =>
      count !== undefined && h("span", { class: `badge ${tone}` }, `${count} ${words}`);
    const errors = stopped === 1 ? "error" : "errors";
    return [
      badge(proved, "proved", "good"),
      badge(passed, "passed", "good"),
      badge(failed, "failed", "bad"),
      badge(stopped, errors, "bad"),
    ];
  }

  /** Lines are counted on from the last statement, so a long file is read once. */
  private moveTo(place: Place): void {
    const [last = 0, next = 0] = [this.place?.range?.from, place.range?.from];
    const [from, line] = this.place?.source === place.source && last <= next ? [last, this.line] : [0, 1];
    this.line = line + (this.texts[place.source] ?? "").slice(from, next).split("\n").length - 1;
    this.place = place;
  }

  private hasRoom(letters: number): boolean {
    const { shown } = this;
    if (shown.outputs < MOST_OUTPUTS && shown.ofStatement < MOST_OF_STATEMENT && shown.letters < MOST_LETTERS) {
      shown.outputs++;
      shown.ofStatement++;
      shown.letters += letters;
      return true;
    }
    if (!this.omission && shown.outputs <= MOST_OUTPUTS) {
      const isLast = shown.ofStatement < MOST_OF_STATEMENT;
      if (isLast) shown.outputs = Infinity;
      this.omission = h(
        "p",
        { class: "remark" },
        `The rest of this ${isLast ? "run" : "statement"}'s output is too long to show.`,
      );
      this.show(this.omission);
    }
    return false;
  }

  private show(output: HTMLElement | null): void {
    if (!this.entry) this.log.add((this.entry = h("article", { class: "entry" }, this.heading())));
    if (output) this.entry.append(output);
    // A file's results are read from the top, and a prompt's at the foot.
    if (this.name !== PROMPT || this.isScrolling) return;
    this.isScrolling = true;
    requestAnimationFrame(() => {
      this.isScrolling = false;
      this.entry?.scrollIntoView({ block: "start" });
    });
  }

  private heading(): Child {
    const { place, name, texts } = this;
    if (name === PROMPT) return h("div", { class: "asked" }, h("span", null, "›"), h("code", null, texts[name]));
    if (!place?.range) return null;
    const text = texts[place.source] ?? "";
    const line = `${place.source === name ? "" : `${place.source}:`}${this.line}`;
    const statement = text.slice(place.range.from, Math.min(place.range.to, place.range.from + 300));
    const heading = button(
      [h("span", null, line), h("code", null, statement)],
      () => this.actions.reveal(place),
      "asked",
    );
    heading.title = `Go to line ${line}`;
    return heading;
  }

  private answer(answer: Answer): HTMLElement {
    const stem = this.name === PROMPT ? "result" : `${this.name.replace(/^.*\/|\.kal$/gi, "")}-${this.line}`;
    const downloads = downloadsOf(answer.formats, stem, (format) => answer.render(format));
    return renderOutput(answer.html, downloads, answer.position !== null && this.player(answer.position, false));
  }

  private player(position: string, misere: boolean, side: PlayRequest["side"] = "left"): HTMLElement {
    return button("Play this position", () => this.actions.play({ position, misere, side }), "small");
  }

  /** What `save` wrote. It enters the project only on request, and under a name that is free. */
  private file(name: string, bytes: Uint8Array): HTMLElement {
    const type = PICTURES[name.split(".").at(-1)!.toLowerCase()];
    const add = () => {
      try {
        notify(`Added as ${this.actions.workspace.add(v.parse(FileName, name), bytes)}.`);
      } catch (error) {
        notify(messageOf(error), { isWarning: true });
      }
    };
    return h(
      "div",
      { class: "stack saved" },
      type && h("img", { src: `data:${type};base64,${fromUint8Array(bytes)}`, alt: name }),
      h(
        "div",
        { class: "row" },
        button(`Download ${name}`, () => download(name.split("/").at(-1)!, bytes), "small"),
        textOf(bytes) !== undefined && button("Add to the project", add, "small"),
      ),
    );
  }

  private error(error: unknown): HTMLElement {
    const { workspace, reveal } = this.actions;
    // No setting raises the other limits, such as the depth of recursion.
    const { cause, message = "" } = error as Partial<Failure>;
    const isLimit = cause === "limit" && /(time|memory) limit/.test(message);
    return renderError(error, {
      textOf: (source) => this.texts[source],
      onPlace: reveal,
      actions: isLimit && button("Change the limits", () => showSettings(workspace), "small"),
    });
  }
}
