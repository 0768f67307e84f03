/** The turn that the player is putting together, by pointing or from the list. */

import { boardGestures } from "./boards";
import { brickGestures } from "./bricks";
import { heapGestures, heapsOf } from "./heaps";
import { goTogether, isWhole, type Gesture, type Move } from "./piece";
import type { Referee } from "./referee";
import type { Act } from "./saved";
import type { Spot, Stage } from "./stage";

/** What pointing at a key comes to: a move, or keys that leave a choice. `exact` needs no further key. */
export interface Aim {
  spot: Spot;
  keys: string[];
  candidates: Gesture[];
  exact?: Gesture;
  chosen?: Gesture;
}

export const bare = (move: Move): Gesture => ({ move, keys: [], cells: [] });

export function actOf({ path }: Spot, { move, order, rises }: Gesture): Act {
  return { path, to: move.to.source, name: move.name || undefined, order: order && order.length > 1 ? order : undefined, rises };
}

export class Draft {
  /** The move in each piece so far. */
  readonly chosen = new Map<Spot, Gesture>();
  /** The keys that have been pointed at, while they fit several moves. */
  aim: Aim | undefined;
  /** The piece whose moves are listed. */
  focus: Spot | undefined;
  readonly #gestures = new Map<Spot, Gesture[]>();

  constructor(
    readonly stage: Stage,
    private readonly referee: Referee,
  ) {
    this.focus = this.live[0];
  }

  get live(): Spot[] {
    return this.stage.spots.filter(({ isLive }) => isLive);
  }

  /** The ways to point at the piece's moves, by its shape. There are none until its moves have been fetched. */
  gestures(spot: Spot): Gesture[] {
    const { piece, brick, isLive } = spot;
    const moves = isLive ? this.referee.knownMoves(piece, this.stage.mover)?.moves : undefined;
    if (!moves) return [];
    if (!this.#gestures.has(spot)) {
      const heaps = heapsOf(piece);
      const all = brick ? brickGestures(piece, moves) : piece.board ? boardGestures(piece.board, moves) : heaps ? heapGestures(heaps, moves) : [];
      const alike = Map.groupBy(all, ({ move, keys }) => `${keys[0].toSorted().join(" ")} ${move.to.source}`);
      this.#gestures.set(spot, [...alike.values()].map(([first]) => first));
    }
    return this.#gestures.get(spot)!;
  }

  /** One gesture for each move, or for each that fits what has been pointed at. */
  listed(spot: Spot): Gesture[] {
    if (this.aim?.spot === spot) return this.aim.candidates;
    const byMove = Map.groupBy(this.gestures(spot), ({ move }) => move);
    const moves = this.referee.knownMoves(spot.piece, this.stage.mover)?.moves ?? [];
    // Where the rules do not say which brick rises, two moves may differ only in that.
    const told = (gestures: Gesture[]) => (gestures[0].rises === undefined ? gestures.slice(0, 1) : gestures);
    return moves.flatMap((move) => told(byMove.get(move) ?? [bare(move)]));
  }

  /** Pointing again at a key takes the move that needs no other. A key that does not go with the rest starts anew. */
  aimAt(spot: Spot, key: string): Aim | undefined {
    const earlier = this.aim?.spot === spot ? this.aim.keys : [];
    if (earlier.includes(key)) return { ...this.aim!, chosen: this.aim!.exact };
    for (const keys of [[...earlier, key], [key]]) {
      const fits = (own: string[]) => keys.every((wanted) => own.includes(wanted));
      const candidates = this.gestures(spot).filter((gesture) => gesture.keys.some(fits));
      const exact = candidates.filter((gesture) => gesture.keys.some((own) => own.length === keys.length && fits(own)));
      const only = (gestures: Gesture[]) => (gestures.length === 1 ? gestures[0] : undefined);
      if (candidates.length > 0) return { spot, keys, candidates, exact: only(exact), chosen: only(candidates) };
    }
    return undefined;
  }

  /** The moves so far that can stay beside one in this piece. */
  beside(spot: Spot): [Spot, Gesture][] {
    return [...this.chosen].filter(([other]) => goTogether(this.stage.position, spot.path, other.path));
  }

  choose(spot: Spot, gesture: Gesture): void {
    const kept = this.beside(spot);
    this.clear();
    for (const [own, move] of [...kept, [spot, gesture] as const]) this.chosen.set(own, move);
    this.focus = this.open[0] ?? spot;
  }

  clear(): void {
    this.chosen.clear();
    this.aim = undefined;
  }

  /** The pieces in which the turn can go on. */
  get open(): Spot[] {
    return this.live.filter((spot) => this.beside(spot).length === this.chosen.size);
  }

  get isWhole(): boolean {
    return isWhole(this.stage.position, [...this.chosen.keys()].map(({ path }) => path));
  }

  /** Whether a move in this piece is a turn by itself, to which nothing can be added. */
  isAlone(spot: Spot): boolean {
    return this.live.every((other) => !goTogether(this.stage.position, spot.path, other.path));
  }

  get turn(): Act[] {
    return [...this.chosen].map(([spot, gesture]) => actOf(spot, gesture));
  }
}
