/** Heaps of counters. A counter is `row:place`, and the gap before it `row|place`. */

import { h } from "../dom";
import { isNatural, leaves, permutations, sum, upTo, type Gesture, type Move, type Piece } from "./piece";

const MOST_COUNTERS = 100;
const MOST_ROWS = 12;

/** The sizes of the heaps, if the piece is nothing but a few small ones. */
export function heapsOf(piece: Piece): number[] | undefined {
  if (piece.board || piece.text !== null) return undefined;
  const values = piece.arguments.map(([, value]) => value);
  const sizes = values.length === 1 && Array.isArray(values[0]) ? values[0] : values;
  const fits = sizes.length > 0 && sizes.length <= MOST_ROWS && sizes.every(isNatural) && Math.max(...sizes) <= MOST_COUNTERS;
  return fits ? sizes : undefined;
}

export function heapGestures(sizes: number[], moves: Move[]): Gesture[] {
  if (sizes.length > 1) return moves.flatMap((move) => lowering(sizes, move));
  const size = sizes[0];
  const targets = moves.map((move) => leaves(move.to).map((leaf) => (heapsOf(leaf)?.length === 1 ? heapsOf(leaf)![0] : Infinity)));
  // Where counters can be taken from the middle, they can be from either end too.
  const isRow = targets.some((parts) => parts.filter(Boolean).length > 1 && sum(parts) < size);
  return moves.flatMap((move, at) => breaking(size, move, targets[at], isRow));
}

/** Of each heap that shrinks, one points at the first counter to go. */
function lowering(sizes: number[], move: Move): Gesture[] {
  const after = move.to.compound ? undefined : heapsOf(move.to);
  if (after?.length !== sizes.length) return [];
  const taken = sizes.map((size, row) => upTo(Math.min(after[row], size), size).map((place) => `${row}:${place}`));
  const keys = taken.flatMap((row) => row.slice(0, 1));
  return keys.length > 0 ? [{ move, keys: [keys], cells: taken.flat() }] : [];
}

/** One heap leaves these parts: one points at the ends of what is taken, and at each gap that opens. */
function breaking(size: number, move: Move, parts: number[], isRow: boolean): Gesture[] {
  const taken = size - sum(parts);
  const kept = upTo(0, parts.length).filter((at) => parts[at] > 0);
  const emptied = upTo(0, parts.length).filter((at) => parts[at] === 0);
  if (taken < 0 || kept.length > 3) return [];
  // How many parts lie before the counters that are taken.
  const befores = kept.length > 1 ? upTo(1, kept.length) : isRow ? [kept.length, 0] : [kept.length];
  return permutations(kept).flatMap((order) =>
    befores.flatMap((before) => {
      const filled = (count: number) => sum(order.slice(0, count).map((at) => parts[at]));
      const cells = upTo(filled(before), filled(before) + taken).map((place) => `0:${place}`);
      const gaps = upTo(1, order.length)
        .filter((count) => taken === 0 || count !== before)
        .map((count) => `0|${filled(count) + (count > before ? taken : 0)}`);
      const keys = [...new Set([...cells.slice(0, 1), ...(isRow ? cells.slice(-1) : []), ...gaps])];
      return keys.length > 0 ? [{ move, keys: [keys], cells: [...cells, ...gaps], order: [...order, ...emptied] }] : [];
    }),
  );
}

/** `isCaptioned` tells it from the heaps of other games. */
export function drawHeaps(piece: Piece, sizes: number[], spot: number, isCaptioned: boolean): HTMLElement {
  const counter = (row: number, place: number) => [
    place > 0 && sizes.length === 1 && h("span", { class: "gap", "data-spot": spot, "data-key": `${row}|${place}` }),
    h("span", { class: "counter", "data-spot": spot, "data-key": `${row}:${place}` }),
  ];
  const isNamed = sizes.length > 1 && sizes.length === piece.arguments.length;
  const rows = sizes.map((size, row) =>
    h(
      "div",
      { class: "heap" },
      h("span", { class: "size" }, isNamed && h("small", null, `${piece.arguments[row][0]} = `), size),
      h("span", { class: "counters" }, upTo(0, size).map((place) => counter(row, place))),
    ),
  );
  return h("div", { class: "heaps", title: piece.label }, isCaptioned && h("small", { class: "mono" }, piece.label), rows);
}
