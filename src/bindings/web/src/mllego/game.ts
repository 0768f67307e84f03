/** One puzzle in play. */

import { button, fill, h, messageOf } from "../dom";
import type { Child } from "../dom";
import { EngineError } from "../engine";
import { renderError } from "../results/error";
import { isStopped, sentence } from "./puzzle";
import type { Move, Position, Puzzles } from "./puzzle";
import { Table } from "./table";

export interface GameOptions {
  text: string;
  moves: Move[];
  onMoves(moves: Move[], isWon: boolean): void;
  /** What a win leads to, if anything. */
  onNext?: () => void;
}

const HELP = "Click a seam or pull a brick to break a model. Click a splitter's plate to split it, and a loose blank to remove it.";
const REFUSED = { break: "No break there", remove: "That cannot be thrown away", split: "No split" };

export class Game {
  readonly #table = new Table((move) => this.#change((moves) => [...moves, move], move));
  readonly #status = h("div", { class: "mll-status", role: "status" });
  readonly #count = h("span", { class: "muted grow mll-count" });
  readonly #undo = button("Undo", () => this.#table.cancelDeal() || this.#change((moves) => moves.slice(0, -1)));
  readonly #restart = button("Restart", () => this.#change(() => []));
  readonly #asks = [button("Hint", () => this.#ask(true)), button("Can it still be won?", () => this.#ask(false))];
  readonly element = h(
    "div",
    { class: "stack" },
    this.#table.element,
    this.#status,
    h("div", { class: "row" }, this.#undo, this.#restart, this.#asks, this.#count),
  );
  #moves: Move[] = [];
  #position: Position | undefined;
  /** Changes wait their turn, so that quick clicks all count. */
  #queue: Promise<void>;
  #isClosed = false;

  constructor(
    private readonly puzzles: Puzzles,
    private readonly options: GameOptions,
  ) {
    for (const control of [this.#undo, this.#restart, ...this.#asks]) control.disabled = true;
    this.#queue = this.#resume().catch((error) => fill(this.element, renderError(error, { textOf: () => options.text })));
  }

  close(): void {
    this.#isClosed = true;
  }

  async #resume(): Promise<void> {
    const { text, moves } = this.options;
    try {
      this.#show(moves, await this.puzzles.position(text, moves));
    } catch (error) {
      if (!(error instanceof EngineError) || error.cause !== "error") throw error;
      this.#show([], await this.puzzles.position(text, []));
      this.#say("warn", `The moves that came with this puzzle cannot be played, so it starts afresh: ${error.message}.`);
    }
  }

  #change(edit: (moves: Move[]) => Move[], tried?: Move): void {
    this.#queue = this.#queue.then(async () => {
      const moves = edit(this.#moves);
      try {
        const position = await this.puzzles.position(this.options.text, moves);
        if (this.#isClosed) return;
        this.puzzles.abandon();
        this.options.onMoves(moves, position.isWon);
        this.#show(moves, position);
      } catch (error) {
        const isRefusal = tried && error instanceof EngineError && error.cause === "error";
        this.#say("warn", isRefusal ? `${REFUSED[tried.move]}: ${error.message}.` : sentence(messageOf(error)));
      }
    });
  }

  #show(moves: Move[], position: Position): void {
    if (position.refusal) return fill(this.element, h("p", { class: "mll-status warn" }, `${position.refusal} Solution can still decide it.`));
    const hadFocus = this.element.contains(document.activeElement);
    const { isWon } = position;
    const count = `${moves.length} ${moves.length === 1 ? "move" : "moves"}`;
    this.#moves = moves;
    this.#position = position;
    this.#table.show(position);
    this.#table.element.classList.toggle("is-won", isWon);
    this.#count.textContent = count;
    this.#undo.disabled = this.#restart.disabled = moves.length === 0;
    for (const control of this.#asks) control.disabled = isWon;

    const next = isWon && this.options.onNext && button("Next level", this.options.onNext, "primary");
    if (isWon) this.#say("good", h("span", { class: "grow" }, h("strong", null, "You have won"), `, in ${count}.`), next);
    else if (position.moves.length === 0) this.#say("bad", "No move is left. ", moves.length > 0 && "Undo, and try another way.");
    else this.#say("", HELP);
    if (hadFocus && !this.element.querySelector(":focus:enabled")) {
      (next || this.element.querySelector<HTMLElement>("button:enabled:not(.mll-front)"))?.focus({ preventScroll: true });
    }
  }

  async #ask(wantsHint: boolean): Promise<void> {
    await this.#queue;
    const [moves, position] = [this.#moves, this.#position!];
    const isCurrent = () => moves === this.#moves;
    try {
      const outlook = await this.puzzles.outlook(this.options.text, moves);
      if (!isCurrent() || outlook.kind === "won") return;
      if (outlook.kind === "lost") {
        const verdict = moves.length > 0 ? "This position is lost" : "This puzzle cannot be won";
        return this.#say("bad", h("span", null, h("strong", null, verdict), `: ${outlook.reason}.`));
      }
      if (!wantsHint) return this.#say("good", "Yes, it can still be won.");
      this.#table.show(position, outlook.move);
      const play = button("Play it", () => this.#change((line) => (line === moves ? [...line, outlook.move] : line)), "small");
      this.#say("hint", h("span", { class: "grow" }, sentence(outlook.words)), play);
    } catch (error) {
      const why = isStopped(error) ? "the search was stopped" : messageOf(error);
      if (isCurrent()) this.#say("warn", `It is not known whether this can be won: ${why}.`);
    }
  }

  #say(mood: string, ...children: Child[]): void {
    this.#status.className = `mll-status ${mood}`;
    fill(this.#status, children);
  }
}
