/** Positions as the engine gives them, and the rules by which a turn is put together in a compound. */

export type Kind = "disjunctive" | "diminished" | "conjunctive" | "continued" | "selective" | "shortened";

/** A number, a huge number as a text, a short list, or else null. */
export type Datum = number | string | null | Datum[];

export interface Piece {
  source: string;
  label: string;
  compound: Kind | null;
  parts: Piece[];
  /** It stands for further copies of the part before it. */
  isRest: boolean;
  /** For the player to move. */
  hasEnded: boolean;
  isPartizan: boolean;
  ruleset: string | null;
  arguments: [string, Datum][];
  board: string[] | null;
  text: string | null;
}

/** A move in one piece. */
export interface Move {
  name: string;
  variables: [string, Datum][];
  to: Piece;
}

/** A part's place in each compound around it, from the outside in. */
export type Path = number[];

/** One way to point at a move. */
export interface Gesture {
  move: Move;
  /** It is made by pointing at all the keys of any one of these. With none, it is only in the list. */
  keys: string[][];
  /** What its preview marks. */
  cells: string[];
  /** How the leaves of the target lie, which the engine does not tell apart. */
  order?: number[];
  /** The place in that order of a brick that rises although its layer stays. */
  rises?: number;
}

const RULES: Record<Kind, string> = {
  disjunctive: "Move in one piece.",
  diminished: "Move in one piece. Play stops when any has ended.",
  conjunctive: "Move in every piece. Play stops when any has ended.",
  continued: "Move in every piece that has not ended.",
  selective: "Move in one or more pieces.",
  shortened: "Move in one or more pieces. Play stops when any has ended.",
};

export const ruleOf = (kind: Kind): string => RULES[kind];

const movesInOne = (kind: Kind | null) => kind === "disjunctive" || kind === "diminished";
const movesInAll = (kind: Kind | null) => kind === "conjunctive" || kind === "continued";

/** The pieces that are no compounds, without `empty`. One is live if a move can be made in it. */
export function placedLeaves(piece: Piece, path: Path = [], isLive = true): { piece: Piece; path: Path; isLive: boolean }[] {
  isLive &&= !piece.hasEnded && !piece.isRest;
  if (piece.compound) return piece.parts.flatMap((part, at) => placedLeaves(part, [...path, at], isLive));
  return piece.ruleset || piece.isRest ? [{ piece, path, isLive }] : [];
}

export const leaves = (piece: Piece): Piece[] => placedLeaves(piece).map((leaf) => leaf.piece);

export const partAt = (position: Piece, path: Path): Piece => path.reduce((piece, at) => piece.parts[at], position);

export const startsWith = (path: Path, start: Path): boolean => start.every((at, depth) => path[depth] === at);

/** Whether one turn can move in both of two different leaves. */
export function goTogether(position: Piece, one: Path, other: Path): boolean {
  const depth = one.findIndex((at, own) => at !== other[own]);
  return depth >= 0 && !movesInOne(partAt(position, one.slice(0, depth)).compound);
}

/** Whether moves in these leaves, which go together, are a whole turn. */
export function isWhole(piece: Piece, paths: Path[]): boolean {
  if (!piece.compound || paths.length === 0) return paths.length > 0;
  return piece.parts.every((part, at) => {
    const own = paths.filter((path) => path[0] === at).map((path) => path.slice(1));
    return own.length > 0 ? isWhole(part, own) : part.hasEnded || !movesInAll(piece.compound);
  });
}

export const isNatural = (datum: Datum | undefined): datum is number => typeof datum === "number" && datum >= 0;

export const sum = (numbers: number[]): number => numbers.reduce((total, own) => total + own, 0);

export const upTo = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, at) => from + at);

export function permutations<Item>(items: Item[]): Item[][] {
  if (items.length < 2) return [items];
  return items.flatMap((first, at) => permutations(items.toSpliced(at, 1)).map((rest) => [first, ...rest]));
}
