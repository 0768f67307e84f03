/** Boards. A cell is `x,y`. */

import { leaves, type Datum, type Gesture, type Move, type Piece } from "./piece";
import type { Player } from "./saved";
import { svg } from "./svg";

/** The cells that one move has walled up, as a domino does. */
export interface Mark {
  sheet: number;
  size: Size;
  cells: string[];
  by: Player;
}

type Size = [width: number, height: number];

const CELL = 60;

export const sizeOf = (rows: string[]): Size => [[...(rows[0] ?? "")].length, rows.length];

const isSameSize = (one: Size, other: Size) => one.join() === other.join();

const coordinates = (cell: string) => cell.split(",").map(Number) as [number, number];

/** The letter of each cell that is neither a wall nor blank. */
function lettersOf(rows: string[]): Map<string, string> {
  const cells = rows.flatMap((row, y) => [...row].map((letter, x) => [`${x},${y}`, letter] as const));
  return new Map(cells.filter(([, letter]) => letter !== "#" && letter !== " "));
}

/** Whether the pieces can be drawn as parts of one board. */
export function fitTogether(one: Piece, other: Piece): boolean {
  if (!one.board || !other.board || !isSameSize(sizeOf(one.board), sizeOf(other.board))) return false;
  const taken = lettersOf(one.board);
  return one.ruleset === other.ruleset && [...lettersOf(other.board).keys()].every((cell) => !taken.has(cell));
}

/** The cells that differ, if the boards after the move have the size of the one before. */
function changedCells(rows: string[], to: Piece): string[] | undefined {
  const boards = leaves(to).map((leaf) => leaf.board);
  if (!boards.every((board) => board && isSameSize(sizeOf(board), sizeOf(rows)))) return undefined;
  return differing(lettersOf(rows), new Map(boards.flatMap((board) => [...lettersOf(board!)])));
}

/** The cells that the move makes walls of. */
export function walledCells(rows: string[], to: Piece): string[] {
  const isWall = ([x, y]: [number, number]) => leaves(to).every(({ board }) => [...board![y]][x] === "#");
  return changedCells(rows, to)?.filter((cell) => isWall(coordinates(cell))) ?? [];
}

function differing(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((cell) => before.get(cell) !== after.get(cell));
}

/** The cells that a move's variables hold as pairs. */
function namedCells({ variables }: Move, [width, height]: Size): string[] {
  const within = (value: Datum): string[] => {
    if (!Array.isArray(value)) return [];
    const [x, y] = value;
    if (typeof x !== "number" || typeof y !== "number") return value.flatMap(within);
    return value.length === 2 && x >= 0 && y >= 0 && x < width && y < height ? [`${x},${y}`] : [];
  };
  const named = new Map(variables);
  return [...new Set([[named.get("x") ?? null, named.get("y") ?? null], ...named.values()].flatMap(within))];
}

/** The cells that go if the board only shrinks towards its top left, as in Chomp. */
function bittenCells(rows: string[], to: Piece): string[] {
  const [before, after] = [lettersOf(rows), lettersOf(to.board ?? [])];
  return to.board && [...after].every(([cell, letter]) => before.get(cell) === letter) ? differing(before, after) : [];
}

export function boardGestures(rows: string[], moves: Move[]): Gesture[] {
  const gestures = moves.flatMap((move) => {
    const named = namedCells(move, sizeOf(rows));
    const cells = changedCells(rows, move.to) ?? (named.length > 0 ? named : bittenCells(rows, move.to));
    // A stone that clears its neighbours is put on the one cell that the move names.
    const isPut = named.length === 1 && cells.length > 2 && cells.includes(named[0]);
    const keys = cells.length === 0 || isPut ? named : cells;
    return keys.length > 0 ? [{ move, keys: [keys], cells: cells.length > 0 ? cells : named }] : [];
  });
  // If each move is the one smallest at some cell, as a bite is at its corner, then that cell says all.
  const least = new Map<string, Gesture[]>();
  for (const gesture of gestures) {
    for (const cell of gesture.cells) {
      const rivals = least.get(cell) ?? [];
      const excess = gesture.cells.length - (rivals[0]?.cells.length ?? Infinity);
      if (excess <= 0) least.set(cell, excess < 0 ? [gesture] : [...rivals, gesture]);
    }
  }
  const corners = Map.groupBy([...least].filter(([, own]) => own.length === 1), ([, own]) => own[0]);
  if (corners.size < gestures.length) return gestures;
  return gestures.map((gesture) => ({ ...gesture, keys: corners.get(gesture)!.map(([cell]) => [cell]) }));
}

/** One board, from the pieces that lie on it, each with the number of its spot. */
export function drawBoard(size: Size, pieces: [Piece, number][], marks: Mark[] = []): SVGElement {
  const [width, height] = size;
  const box = (x: number, y: number, across: number, down: number, inset: number) => ({
    x: x + inset, y: y + inset, width: across - 2 * inset, height: down - 2 * inset, rx: 0.14,
  });
  const board = svg("svg", { class: "board", viewBox: `0 0 ${width} ${height}`, width: width * CELL, height: height * CELL });
  const letters = pieces.map(([piece]) => lettersOf(piece.board!));
  const isFree = (cell: string) => letters.some((own) => own.has(cell));
  for (const [y, row] of (pieces[0]?.[0].board ?? []).entries()) {
    for (const [x, letter] of [...row].entries()) {
      if (letter !== "#" || isFree(`${x},${y}`)) continue;
      board.append(svg("rect", { class: "wall", "data-spot": pieces[0][1], "data-key": `${x},${y}`, ...box(x, y, 1, 1, 0.12) }));
    }
  }
  for (const { cells, by } of marks.filter((mark) => isSameSize(mark.size, size) && !mark.cells.some(isFree))) {
    const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => coordinates(cell)[axis])) as [number[], number[]];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const [across, down] = [Math.max(...xs) + 1 - x, Math.max(...ys) + 1 - y];
    const boxes = across * down === cells.length ? [box(x, y, across, down, 0.07)] : cells.map((cell) => box(...coordinates(cell), 1, 1, 0.07));
    board.append(...boxes.map((own) => svg("rect", { class: `laid by-${by}`, ...own })));
  }
  for (const [at, [, spot]] of pieces.entries()) {
    for (const [cell, letter] of letters[at]) {
      const [x, y] = coordinates(cell);
      const square = svg("g", { class: "cell", "data-spot": spot, "data-key": cell }, svg("rect", box(x, y, 1, 1, 0.04)));
      const middle = { x: x + 0.5, y: y + 0.5 };
      if (letter !== ".") square.append(svg("circle", { class: letter === "x" ? "dark" : "light", cx: middle.x, cy: middle.y, r: 0.33 }));
      if (letter !== "." && letter !== "o") square.append(svg("text", middle, letter === "x" ? "×" : letter));
      board.append(square);
    }
  }
  return board;
}
