import type { App, PlayRequest } from "../app";
import { button, fill, h } from "../dom";
import { EngineError } from "../engine";
import type { Files } from "../engine";
import { PROMPT, Runner } from "../engine/language";
import type { RunEvent } from "../engine/language";
import { createProgress } from "../results/progress";
import { filesNeeded, isSource } from "../workspace/project";
import type { Content } from "../workspace/project";
import { setUnfinished, unfinished } from "../workspace/unfinished";
import { Log, Transcript } from "./log";
import type { Source } from "./source";

/** The run of a file, and the entries at the prompt that continue from it, one after another. */
export class Runs {
  readonly log = new Log();
  readonly progress = createProgress(() => this.stop());
  readonly status = h("div", { class: "status", role: "status" });
  private readonly runner = new Runner();
  private readonly stale = h("span", { class: "badge warn", hidden: true }, "edited since");
  /** The file that ran last, among the files as they were, and those that its results rest on. */
  private ran: { name: string; files: Files; needed: [string, Content | undefined][] } | undefined;
  private queue = Promise.resolve();
  /** A Stop cancels all that was asked for before it. */
  private stops = 0;
  /** Whether the user stopped the run of the file. Entries at the prompt do not finish it. */
  private isCutShort = false;

  constructor(
    private readonly app: App,
    private readonly source: Source,
  ) {
    app.workspace.onChange(() => {
      this.stale.hidden = (this.ran?.needed ?? []).every(
        ([name, content]) => app.workspace.files.get(name) === content,
      );
    });
  }

  get definitions(): [name: string, source: string][] {
    return this.ran ? this.runner.definitions : [];
  }

  reset(): void {
    this.stop();
    this.ran = undefined;
    this.isCutShort = false;
    this.stale.hidden = true;
    this.log.clear();
    fill(this.status);
  }

  runUnasked(): void {
    if (!unfinished("explore", this.app.workspace.id)) return this.runFile();
    const again = button("Run it again", () => this.runFile());
    this.log.clear(
      h("p", null, "The last run of this project did not finish, so it has not been started again."),
      again,
    );
  }

  /** Runs the open file or, if that is data, the source that ran last. */
  runFile(): void {
    const { workspace } = this.app;
    const files = workspace.texts();
    const name = [workspace.current, this.ran?.name ?? "", ...Object.keys(files)].find(
      (own) => isSource(own) && own in files,
    );
    this.reset();
    if (name === undefined) return this.log.clear("This project has no source. A source's name ends in .kal.");
    this.ran = {
      name,
      files,
      needed: [[name, workspace.files.get(name)], ...filesNeeded(workspace.files, [files[name]])],
    };
    this.source.pin();
    this.enqueue(name, files, (onEvent) => this.runner.run(name, files[name], files, this.app.limits(), onEvent));
  }

  enter(entry: string): void {
    if (!this.ran) this.runFile();
    const files = this.app.workspace.texts();
    this.enqueue(PROMPT, { ...this.ran?.files, [PROMPT]: entry }, (onEvent) =>
      this.runner.enter(entry, files, this.app.limits(), onEvent),
    );
  }

  private stop(): void {
    this.stops++;
    this.runner.stop();
  }

  private enqueue(name: string, texts: Files, run: (onEvent: (event: RunEvent) => void) => Promise<void>): void {
    const { stops } = this;
    this.queue = this.queue.then(() => (stops === this.stops ? this.perform(name, texts, run) : undefined));
  }

  private async perform(
    name: string,
    texts: Files,
    run: (onEvent: (event: RunEvent) => void) => Promise<void>,
  ): Promise<void> {
    const { app, progress, ran } = this;
    const [started, project] = [performance.now(), app.workspace.id];
    const transcript = new Transcript(this.log, name, texts, {
      workspace: app.workspace,
      reveal: (place) => this.source.reveal(place),
      play: (request) => this.play(request),
    });
    if (name === PROMPT && !this.stale.hidden)
      transcript.remark(`This continues from ${ran?.name} as it last ran, before your edit.`);
    setUnfinished("explore", project, "run");
    progress.start(`Running ${name === PROMPT ? "the entry" : name}`);
    this.log.element.ariaBusy = "true";
    let isStopped = false;
    try {
      await run((event) => {
        if (event.kind === "progress") return progress.update(event);
        transcript.receive(event);
        if (event.kind === "statement" && event.place.source !== PROMPT)
          progress.step(`Running ${event.place.source}:${transcript.line}`);
      });
    } catch (error) {
      isStopped = error instanceof EngineError && error.cause === "stopped";
      // A run that another has replaced leaves no trace.
      if (this.ran === ran) transcript.abort(error, isStopped);
    }
    progress.finish();
    this.log.element.ariaBusy = "false";
    if (this.ran === ran && name !== PROMPT) {
      this.isCutShort = isStopped;
      const seconds = ((performance.now() - started) / 1000).toFixed(2);
      fill(
        this.status,
        this.stale,
        transcript.summary(),
        h("span", { class: "muted" }, isStopped ? "stopped" : `${seconds} s`),
      );
    }
    // Laying out the results is part of what a page must survive.
    this.log.element.getBoundingClientRect();
    if (!this.isCutShort) setUnfinished("explore", project, null);
  }

  private play(request: Omit<PlayRequest, "entries">): void {
    const { workspace } = this.app;
    if (this.ran && workspace.files.has(this.ran.name)) workspace.select(this.ran.name);
    const entries = this.runner.definingEntries;
    this.app.showTab("play", { ...request, entries } satisfies PlayRequest);
  }
}
