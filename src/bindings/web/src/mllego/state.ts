import { recall, remember } from "../workspace/shelf";
import type { Move } from "./puzzle";

/** What is stored, and goes into a link. */
export interface State {
  /** From 1, or 0 for the player's own puzzle. */
  level: number;
  moves: Move[];
  /** The player's own puzzle, the moves made in it, and its field as it was last typed. */
  own: { text: string; moves: Move[]; draft: string };
  showsSolution: boolean;
}

const FIRST_OWN = "a * (b | c) |- (a * b) | c";
/** The levels won are the player's, so they stay out of links and projects. */
const WON = "kalmar:mllego:won:1";

/** Only the shape is checked here. The engine refuses moves that are not moves, or not legal. */
export function stateOf(stored: unknown, levels: number): State {
  const { level, moves, own, showsSolution } = fields(stored);
  const { text, draft, moves: ownMoves } = fields(own);
  const line = (value: unknown) => (Array.isArray(value) ? (value as Move[]) : []);
  const puzzle = typeof text === "string" ? text : FIRST_OWN;
  return {
    level: typeof level === "number" && Number.isInteger(level) && level >= 0 && level <= levels ? level : 1,
    moves: line(moves),
    own: { text: puzzle, moves: line(ownMoves), draft: typeof draft === "string" ? draft : puzzle },
    showsSolution: showsSolution === true,
  };
}

function fields(value: unknown): Record<string, unknown> {
  return typeof value === "object" ? { ...value } : {};
}

export function levelsWon(): Set<number> {
  return new Set(recall(WON)?.split(" ").map(Number));
}

export function recordWin(level: number): void {
  remember(WON, [...levelsWon().add(level)].join(" "));
}
