import { Engine, EngineError } from "./client";
import { whole } from "./module";
import { failure, type Failure, type Files, type Limits, type Place, type Progress } from "./protocol";

export interface Format {
  /** `Text`, `Json`, `Csv`, `Tsv`, `Markdown`, `Tex`, `BFile`, `Svg`, `Png`, `Dot`, `Source`, `Walnut` or `Tikz`. */
  name: string;
  extension: string;
}

/** An answer as the engine sends it. `render` writes it in a format, for as long as that worker lives. */
export interface KeptAnswer {
  kind: "answer";
  id: number;
  /** The library's own markup, with all text escaped. */
  html: string;
  formats: Format[];
  /** Its source, if it is a position. */
  position: string | null;
}

export interface Answer extends KeptAnswer {
  /** Its bytes in one of its formats. After a Stop, its statement is run again for them. */
  render(format: string): Promise<Uint8Array<ArrayBuffer>>;
}

/** `defined` ends a `let`, and `done` an expression. A `skipped` statement needs one that did not finish. */
export type Ending = "defined" | "done" | "passed" | "proved" | "failed" | "stopped" | "skipped";

/** All that comes between a `statement` and its `ending` belongs to that statement. */
type Plain =
  | { kind: "statement"; index: number; place: Place }
  | { kind: "remark"; text: string }
  /** A check that failed. */
  | { kind: "failure"; failure: Failure }
  /** What `play(...)` asks for. */
  | { kind: "play"; position: string; misere: boolean; side: "left" | "right" }
  | Progress
  | { kind: "ending"; index: number; ending: Ending; failure: Failure | null };

export type RunEvent = Plain | Answer | { kind: "file"; name: string; bytes: Uint8Array<ArrayBuffer> };
type Sent = Plain | KeptAnswer | { kind: "file"; name: string; base64: string } | { kind: "accepted" };

interface Text {
  name: string;
  source: string;
  files: Files;
}

/** A text that has run, with what it takes to repeat it. */
interface Entry {
  text: Text;
  /** The statements that finished, and whether each left something behind: a constant or a file. */
  finished: Map<number, boolean>;
  /** Those of its statements that defined nothing. */
  places: Place[];
}

/** The name under which a prompt's entries run. */
export const PROMPT = "input";

const decode = (base64: string) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export const render = async (engine: Engine, id: number, format: string) =>
  decode(await engine.call<string>("run.render", { id, format }));

/**
 * A file and the prompt that continues from it, in a worker of their own.
 *
 * An error in a statement is its `ending`. A run rejects with an `EngineError` only if the text is refused before it
 * runs, or if the worker is lost. A new run stops the one under way.
 */
export class Runner {
  #engine = new Engine();
  #entries: Entry[] = [];
  /** The session that the worker holds. */
  #session: { generation: number; limits: Limits } | undefined;
  #running: object | undefined;

  /** For the analysis of a prompt's entry. */
  get definitions(): [name: string, source: string][] {
    return this.#entries.map(({ text }) => [text.name, text.source]);
  }

  /** The entries at the prompt that do more than ask. */
  get definingEntries(): string[] {
    return this.#entries.filter((entry) => entry.text.name === PROMPT && defines(entry)).map(({ text }) => text.source);
  }

  /** Runs a file in a new session. */
  run(name: string, source: string, files: Files, limits: Limits, onEvent: (event: RunEvent) => void): Promise<void> {
    this.#entries = [];
    this.#session = undefined;
    return this.#enter({ name, source, files }, limits, onEvent);
  }

  /** Runs an entry at the prompt. After a Stop, the `let`s that had finished are first run again. */
  enter(source: string, files: Files, limits: Limits, onEvent: (event: RunEvent) => void): Promise<void> {
    return this.#enter({ name: PROMPT, source, files }, limits, onEvent);
  }

  stop(): void {
    if (this.#running) this.#engine.stop();
  }

  async #enter(text: Text, limits: Limits, onEvent: (event: RunEvent) => void): Promise<void> {
    this.stop();
    const [engine, entries, earlier] = [this.#engine, this.#entries, [...this.#entries]];
    const run = (this.#running = {});
    const entry: Entry = { text, finished: new Map(), places: [] };
    let statement = { index: 0, answers: 0, hasSaved: false };
    const receive = (event: Sent) => {
      if (event.kind === "accepted") return entries.push(entry);
      if (event.kind === "statement") {
        statement = { index: event.index, answers: 0, hasSaved: false };
        entry.places.push(event.place);
      }
      if (event.kind === "ending" && event.ending === "defined") entry.places.pop();
      if (event.kind === "ending" && event.ending !== "stopped" && event.ending !== "skipped") {
        entry.finished.set(event.index, event.ending === "defined" || statement.hasSaved);
      }
      if (event.kind === "file") {
        statement.hasSaved = true;
        return onEvent({ kind: "file", name: event.name, bytes: decode(event.base64) });
      }
      if (event.kind !== "answer") return onEvent(event);
      const [session, index, nth] = [this.#session, statement.index, statement.answers++];
      const isAtHand = () => this.#session === session && session?.generation === engine.generation && !this.#running;
      const again = (format: string) => renderAnew(earlier, entry, limits, { index, nth, html: event.html }, format);
      onEvent({ ...event, render: (format) => (isAtHand() ? render(engine, event.id, format) : again(format)) });
    };
    try {
      const { generation, limits: held } = this.#session ?? {};
      if (generation !== engine.generation || held?.seconds !== limits.seconds || held.bytes !== limits.bytes) {
        this.#session = undefined;
        const generation = engine.generation;
        await restore(engine, earlier, text, limits, onEvent);
        this.#session = { generation, limits: { ...limits } };
      }
      await engine.call("run.enter", text, receive);
    } finally {
      if (this.#running === run) this.#running = undefined;
      // The first results have shown. If this fails, whoever needs the rest of the engine will tell.
      whole.load().catch(() => {});
    }
  }
}

/** Whether a word is left without the comments and the statements that defined nothing. */
function defines({ text, places }: Entry): boolean {
  const rest = places.reduceRight(
    (left, { source, range }) => (source === text.name && range ? left.slice(0, range.from) + left.slice(range.to) : left),
    text.source,
  );
  return /\p{L}/u.test(rest.replace(/#.*/g, ""));
}

/** The statements of an entry that the texts may rely on. Through `_`, that is any. */
function needed({ finished }: Entry, texts: Text[]): number[] {
  const readsResult = texts.some(({ source }) => /\b_\b/.test(source));
  return [...finished].filter(([, lasts]) => lasts || readsResult).map(([index]) => index);
}

/** Starts a session with the definitions of the entries. */
async function restore(engine: Engine, entries: Entry[], next: Text, limits: Limits, onProgress?: (event: Progress) => void) {
  const texts = [...entries.map(({ text }) => text), next];
  let setback: Failure | undefined;
  const receive = (event: Sent) => {
    if (event.kind === "progress") onProgress?.(event);
    if (event.kind === "ending") setback ??= event.failure ?? undefined;
  };
  const started = engine.call("run.start", { limits });
  const entered = entries.map((own) => engine.call("run.enter", { ...own.text, only: needed(own, texts) }, receive));
  await Promise.all([started, ...entered]);
  // Without one of its `let`s, a name might have an older value.
  if (setback) {
    const message = `the earlier definitions could not be restored: ${setback.message}`;
    throw new EngineError(failure(setback.cause, message, "run the file again"));
  }
}

/** An answer whose worker is lost or busy, from another worker. */
async function renderAnew(
  earlier: Entry[],
  entry: Entry,
  limits: Limits,
  { index, nth, html }: { index: number; nth: number; html: string },
  format: string,
) {
  const engine = new Engine();
  const only = [...needed(entry, [entry.text]).filter((own) => own < index), index];
  try {
    await restore(engine, earlier, entry.text, limits);
    let answers: KeptAnswer[] = [];
    await engine.call("run.enter", { ...entry.text, only }, (event: Sent) => {
      if (event.kind === "statement") answers = [];
      if (event.kind === "answer") answers.push(event);
    });
    const answer = answers[nth];
    if (answer?.html !== html) throw new EngineError(failure("error", "this result is no longer at hand", "run it again"));
    return await render(engine, answer.id, format);
  } finally {
    engine.stop();
  }
}
