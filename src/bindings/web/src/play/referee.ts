/** The engine's part in a match. It keeps nothing that a stopped worker could lose. */

import { Engine, type Files, type Limits, type Progress } from "../engine";
import type { Move, Piece } from "./piece";
import type { Act, Side } from "./saved";

export type Outcome = "P" | "N" | "D";

export interface Values {
  /** For the player to move. */
  outcome: Outcome | null;
  grundy: string | null;
  ks: string | null;
  partizan: { outcome: "L" | "R" | "N" | "P" | null; value: string | null; temperature: string | null } | null;
}

export interface Moves {
  moves: Move[];
  isCut: boolean;
}

export interface Setup {
  files: Files;
  limits: Limits;
  /** The name and text of each source whose definitions hold. */
  sources: [string, string][];
}

/** So many of a piece's moves are listed. Any other can be typed. */
export const MOST_MOVES = 1000;

const keyOf = ({ source, isPartizan }: Piece, mover: Side) => JSON.stringify([source, isPartizan && mover]);

/** `mover` is always the side to move at the position that is given. */
export class Referee {
  #started: { generation: number; ready: Promise<unknown> } | undefined;
  readonly #moves = new Map<string, Moves>();
  readonly #values = new Map<string, Values>();

  constructor(
    private readonly engine: Engine,
    private readonly setup: Setup,
    private readonly misere: boolean,
    private readonly onProgress: (progress: Progress) => void,
  ) {}

  /** The position, after the turn if there is one. It rejects a turn that the rules do not allow. */
  look(position: string, mover: Side, turn?: Act[]): Promise<Piece> {
    return this.#ask("look", { position, mover, turn, misere: this.misere });
  }

  async moves(piece: Piece, mover: Side): Promise<Moves> {
    const key = keyOf(piece, mover);
    const request = { case: { position: piece.source, mover, misere: this.misere }, most: MOST_MOVES };
    if (!this.#moves.has(key)) this.#moves.set(key, await this.#ask("moves", request));
    return this.#moves.get(key)!;
  }

  /** Those that have been fetched. */
  knownMoves(piece: Piece, mover: Side): Moves | undefined {
    return this.#moves.get(keyOf(piece, mover));
  }

  advice(position: string, mover: Side): Promise<{ turn: Act[]; outcome: Outcome }> {
    return this.#ask("advice", { position, mover, misere: this.misere });
  }

  async values(position: string, mover: Side, turn?: Act[]): Promise<Values> {
    const key = JSON.stringify([position, mover, turn]);
    if (!this.#values.has(key)) this.#values.set(key, await this.#ask("values", { position, mover, turn, misere: this.misere }));
    return this.#values.get(key)!;
  }

  async #ask<Reply>(verb: string, params: object): Promise<Reply> {
    const onEvent = (event: Progress | { kind: "file" }) => event.kind === "progress" && this.onProgress(event);
    const { generation } = this.engine;
    if (this.#started?.generation !== generation) {
      this.#started = { generation, ready: this.engine.call("play.start", this.setup, onEvent) };
    }
    await this.#started.ready;
    return this.engine.call(`play.${verb}`, params, onEvent);
  }
}
