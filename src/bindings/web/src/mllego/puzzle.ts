/** What the engine says of a puzzle. It holds all the rules: the page only proposes moves. */

import { Engine, EngineError } from "../engine";
import type { Limits, Progress } from "../engine";
import { createProgress } from "../results/progress";

export type Move = { move: "break" | "remove"; piece: number } | { move: "split"; piece: number; with: (number[] | "rest")[] };

export interface Level {
  title: string;
  model: string;
  text: string;
}

export interface Piece {
  number: number;
  mould: string;
  /** `_` if it is blank, and empty if only its splitter has that colour. */
  colour: string;
  front: [x: number, y: number, width: number, height: number];
}

export interface Model {
  text: string;
  svg: string;
  width: number;
  height: number;
  pieces: [Piece, ...Piece[]];
  /** What a split would free, if it is a splitter. */
  inner: Model[] | null;
}

export interface Package {
  isPair: boolean;
  models: Model[];
}

export interface Position {
  packages: Package[];
  /** The legal moves, with one deal for each splitter. */
  moves: Move[];
  isWon: boolean;
  /** Why the puzzle is not laid out. */
  refusal?: string;
}

export type Outlook = { kind: "won" } | { kind: "winnable"; move: Move; words: string } | { kind: "lost"; reason: string };

export interface Rule {
  conclusion: string;
  name: string;
  premises: number;
  steps: number[];
}

export interface Solution {
  reason: string | null;
  steps: { move: Move; words: string }[];
  /** Each comes before those of its premises. */
  rules: Rule[];
}

/** The number by which moves name a model. */
export function nameOf(model: Model): number {
  return model.pieces[0].number;
}

export function sentence(words: string): string {
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}

export function isStopped(error: unknown): boolean {
  return error instanceof EngineError && error.cause === "stopped";
}

/** Searches have a worker of their own, so that play goes on while one runs. */
export class Puzzles {
  readonly progress = createProgress(() => this.#solver.stop());
  readonly #table = new Engine();
  readonly #solver = new Engine();
  #searches = 0;

  constructor(private readonly limits: () => Limits) {}

  levels(): Promise<Level[]> {
    return this.#table.call("mllego.levels");
  }

  position(text: string, moves: Move[]): Promise<Position> {
    return this.#table.call("mllego.position", { text, moves, limits: this.limits() });
  }

  outlook(text: string, moves: Move[]): Promise<Outlook> {
    return this.#search("outlook", { text, moves });
  }

  solve(text: string, isOneSided: boolean): Promise<Solution> {
    return this.#search("solve", { text, isOneSided });
  }

  export(text: string, isOneSided: boolean, format: string): Promise<string> {
    return this.#search("export", { text, isOneSided, format });
  }

  /** Ends the searches whose answers are no longer wanted. */
  abandon(): void {
    if (this.#searches > 0) this.#solver.stop();
  }

  async #search<Reply>(verb: string, params: object): Promise<Reply> {
    this.#searches++;
    this.progress.start("Searching");
    try {
      const report = (event: Progress) => this.progress.update(event);
      return await this.#solver.call(`mllego.${verb}`, { ...params, limits: this.limits() }, report);
    } finally {
      if (--this.#searches === 0) this.progress.finish();
    }
  }
}
