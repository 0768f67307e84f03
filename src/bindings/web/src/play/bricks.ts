/** Bricks: pieces with two sides and a layer, whose moves cut one side into parts. */

import { isNatural, leaves, permutations, sum, upTo, type Gesture, type Move, type Piece } from "./piece";

/** A brick on the table. It stands on `z - 1` others. */
export interface Brick {
  x: number;
  y: number;
  z: number;
  across: number;
  down: number;
}

const LONGEST_SIDE = 24;

export function measuresOf(piece: Piece): { across: number; down: number; layer: number } | undefined {
  const [across, down, layer, ...more] = piece.arguments.map(([, value]) => value);
  if (!isNatural(across) || !isNatural(down) || !isNatural(layer) || more.length > 0) return undefined;
  return Math.min(across, down) >= 1 && Math.max(across, down) <= LONGEST_SIDE ? { across, down, layer } : undefined;
}

/** The side that is cut into these parts, if they are the piece's and none has sunk. */
export function sideCut(piece: Piece, parts: Piece[]): "across" | "down" | undefined {
  const whole = measuresOf(piece);
  const measures = parts.flatMap((part) => measuresOf(part) ?? []);
  if (!whole || parts.length < 2 || parts.length > 3 || measures.length < parts.length) return undefined;
  if (measures.some(({ layer }) => layer < whole.layer)) return undefined;
  const isCut = (side: "across" | "down", other: "across" | "down") =>
    sum(measures.map((own) => own[side])) === whole[side] && measures.every((own) => own[other] === whole[other]);
  return isCut("across", "down") ? "across" : isCut("down", "across") ? "down" : undefined;
}

export function isCutUp(piece: Piece, moves: Move[]): boolean {
  return moves.length > 0 && moves.every((move) => sideCut(piece, leaves(move.to)));
}

/** Where the parts lie, in their order. */
export function cut(piece: Piece, brick: Brick, parts: Piece[], rises?: number): Brick[] | undefined {
  const side = sideCut(piece, parts);
  if (!side) return undefined;
  const measures = parts.map((part) => measuresOf(part)!);
  return measures.map(({ across, down, layer }, at) => {
    const offset = sum(measures.slice(0, at).map((own) => own[side]));
    const z = brick.z + (layer - measuresOf(piece)!.layer || Number(at === rises));
    return { x: brick.x + (side === "across" ? offset : 0), y: brick.y + (side === "down" ? offset : 0), z, across, down };
  });
}

/** A key is a line between studs, with the side of it that is pointed at: `across3-` or `down1+`. */
export function brickGestures(piece: Piece, moves: Move[]): Gesture[] {
  const layerOf = (own: Piece) => measuresOf(own)?.layer ?? 0;
  // Without a limit on the height, the rules need not count layers. A piece rises all the same.
  const isUncounted = moves.every((move) => leaves(move.to).every((part) => layerOf(part) === layerOf(piece)));
  return moves.flatMap((move) => {
    const parts = leaves(move.to);
    const side = sideCut(piece, parts);
    if (!side) return [];
    return permutations(upTo(0, parts.length)).flatMap((order): Gesture[] => {
      const layers = order.map((at) => layerOf(parts[at]));
      const line = (count: number) => side + sum(order.slice(0, count).map((at) => measuresOf(parts[at])![side]));
      const gesture = (keys: string[][], rises: number) => ({ move, keys, cells: [], order, rises: isUncounted ? rises : undefined });
      const highest = upTo(0, parts.length).filter((at) => layers[at] === Math.max(...layers));
      if (parts.length === 2) return highest.map((at) => gesture([[line(1) + "-+"[at]]], at));
      const pairs = ["+-", "++", "--", "-+"].map(([first, second]) => [line(1) + first, line(2) + second]);
      return highest.includes(1) ? [gesture(pairs, 1)] : [];
    });
  });
}
