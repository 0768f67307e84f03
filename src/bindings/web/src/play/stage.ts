/** A position as it lies on the table. The engine sorts pieces; here each stays where its move left it. */

import { fitTogether, sizeOf, walledCells, type Mark } from "./boards";
import { cut, measuresOf, type Brick } from "./bricks";
import { leaves, partAt, placedLeaves, upTo, type Path, type Piece } from "./piece";
import { opposite, type Act, type Player, type Side } from "./saved";

export interface Spot {
  piece: Piece;
  path: Path;
  isLive: boolean;
  brick?: Brick;
  /** Pieces of one sheet are parts of one board. */
  sheet: number;
  /** Who has just made it. */
  by?: Player;
}

export interface Stage {
  position: Piece;
  mover: Side;
  spots: Spot[];
  marks: Mark[];
  /** The rulesets whose pieces are bricks. */
  brickRules: Set<string | null>;
  /** The turn that led here, in words, piece by piece. */
  told: string[];
}

type Loose = Omit<Spot, "path" | "isLive">;

/** More studs than this would be slow to draw, and too small to point at. */
const MOST_STUDS = 1600;

export function opening(position: Piece, mover: Side, brickRules: Set<string | null>): Stage {
  return { position, mover, spots: settle(position, [], brickRules), marks: [], brickRules, told: [] };
}

/** `targets` has what each act's part becomes, and `position` the whole. */
export function advance(stage: Stage, turn: Act[], targets: Piece[], position: Piece, by: Player): Stage {
  const marks = [...stage.marks];
  const loose = stage.spots.flatMap(({ piece, path, brick, sheet }): Loose[] => {
    const at = turn.findIndex((act) => act.path.join() === path.join());
    if (at < 0) return [{ piece, brick, sheet }];
    const parts = arranged(targets[at], turn[at].order);
    const bricks = brick && cut(piece, brick, parts, turn[at].rises);
    const cells = piece.board && walledCells(piece.board, targets[at]);
    if (cells?.length) marks.push({ sheet, size: sizeOf(piece.board!), cells, by });
    return parts.map((part, place) => ({ piece: part, brick: bricks?.[place], sheet, by }));
  });
  const told = turn.map((act, at) => {
    const isBrick = stage.spots.some((spot) => spot.brick && spot.path.join() === act.path.join());
    return tell(partAt(stage.position, act.path), targets[at], act, isBrick);
  });
  return { ...stage, position, mover: opposite(stage.mover), spots: settle(position, loose, stage.brickRules), marks, told };
}

/** The leaves in this order, if it is one. */
export function arranged(target: Piece, order?: number[]): Piece[] {
  const parts = leaves(target);
  const isOrder = order?.toSorted((a, b) => a - b).join() === upTo(0, parts.length).join();
  return isOrder ? order.map((at) => parts[at]) : parts;
}

/** Gives each leaf of the position the place of an equal loose piece, or else a new one. */
function settle(position: Piece, loose: Loose[], brickRules: Set<string | null>): Spot[] {
  const waiting = Map.groupBy(placedLeaves(position), ({ piece }) => piece.source);
  const spots = loose.flatMap((own): Spot[] => {
    const leaf = waiting.get(own.piece.source)?.shift();
    return leaf ? [{ ...own, ...leaf }] : [];
  });
  let sheets = Math.max(0, ...loose.map(({ sheet }) => sheet + 1));
  for (const leaf of [...waiting.values()].flat()) {
    const last = spots.filter(({ sheet }) => sheet === sheets - 1);
    const isOnLast = last.length > 0 && last.every(({ piece }) => fitTogether(piece, leaf.piece));
    spots.push({ ...leaf, sheet: isOnLast ? sheets - 1 : sheets++ });
  }
  for (const spot of spots.filter(({ piece, brick }) => !brick && brickRules.has(piece.ruleset))) {
    const measures = measuresOf(spot.piece);
    const bricks = spots.flatMap(({ brick }) => brick ?? []);
    if (!measures || bricks.reduce((studs, own) => studs + own.across * own.down, 0) > MOST_STUDS) continue;
    const x = Math.max(0, ...bricks.map((own) => own.x + own.across + 1));
    spot.brick = { x, y: 0, z: measures.layer, across: measures.across, down: measures.down };
  }
  return spots;
}

export function nameOf({ piece, brick }: Spot): string {
  return brick ? `${brick.across} × ${brick.down}, layer ${brick.z}` : piece.label;
}

/** A move in words, without the piece that it is made in. */
export function tellTarget(from: Piece, to: Piece, { name, order, rises }: Partial<Act>, isBrick: boolean): string {
  const bricks = isBrick && cut(from, { x: 0, y: 0, z: 0, across: 0, down: 0 }, arranged(to, order), rises);
  if (bricks) return bricks.map(({ across, down, z }) => `${across} × ${down}${z > 0 ? " ↑" : ""}`).join(" | ");
  return name && (from.board || to.label.length > 40) ? name : to.label;
}

export function tell(from: Piece, to: Piece, act: Partial<Act>, isBrick: boolean): string {
  const [target, measures] = [tellTarget(from, to, act, isBrick), isBrick && measuresOf(from)];
  if (target === act.name) return target;
  return `${measures ? `${measures.across} × ${measures.down}` : from.label} → ${target}`;
}
