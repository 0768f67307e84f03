/** Studded bricks, seen from above and a little from the right. Lengths count studs. */

import type { Brick } from "./bricks";
import { upTo } from "./piece";
import { svg } from "./svg";

const [COS, SIN] = [Math.cos(0.36), Math.sin(0.36)];
/** How much the view shortens depth. */
const TILT = 0.76;
const LAYER = 0.36;
const STUD = { radius: 0.29, height: 0.13 };
/** Half the crack between two bricks. */
const CRACK = 0.035;
const PLATE = { rim: 0.45, depth: 0.35 };
/** A taller pile is drawn with just its top bricks. */
const TALLEST = 12;
const COLOURS = 6;
const PIXELS = 68;

type Point = [x: number, y: number, height: number];

const project = ([x, y, height]: Point) => [x * COS - y * SIN, (x * SIN + y * COS) * TILT - height * LAYER] as const;
const spelt = (point: Point) => project(point).map((own) => own.toFixed(3)).join(",");
const face = (kind: string, ...points: Point[]) => svg("polygon", { class: kind, points: points.map(spelt).join(" ") });
const heightOf = ({ z }: Brick) => Math.max(1, Math.min(z, TALLEST));

export const colourOf = (layer: number): string => `layer-${((layer + COLOURS - 1) % COLOURS) + 1}`;

/** Two sides and the top of a box. */
function block([left, back]: [number, number], [right, front]: [number, number], from: number, to: number): SVGElement[] {
  return [
    face("front", [left, front, from], [right, front, from], [right, front, to], [left, front, to]),
    face("side", [right, front, from], [right, back, from], [right, back, to], [right, front, to]),
    face("lid", [left, back, to], [right, back, to], [right, front, to], [left, front, to]),
  ];
}

/** The brick on those below it. `kind` is a class for the top one. */
export function drawPile(brick: Brick, kind = ""): SVGElement {
  const { x, y, z, across, down } = brick;
  const height = heightOf(brick);
  const layers = upTo(0, height).map((level) => {
    const faces = block([x + CRACK, y + CRACK], [x + across - CRACK, y + down - CRACK], level, level + 1);
    return svg("g", { class: colourOf(z - height + level + 1) }, ...faces);
  });
  const [wide, deep] = [STUD.radius, STUD.radius * TILT];
  const feet = upTo(0, across * down).map((at) => project([x + (at % across) + 0.5, y + Math.floor(at / across) + 0.5, height]));
  const studs = (kind: string, shape: string, lift: number) =>
    svg("path", { class: kind, d: feet.map(([u, v]) => `M${u - wide},${v - lift}${shape}`).join("") });
  const arc = (direction: number) => `a${wide},${deep} 0 0 0 ${2 * wide * direction},0`;
  const top = layers.at(-1)!;
  top.append(studs("stem", `v${STUD.height}${arc(1)}v${-STUD.height}z`, STUD.height), studs("stud", arc(1) + arc(-1), STUD.height));
  top.setAttribute("class", `${colourOf(z)} ${kind}`);
  return svg("g", { class: "pile", "data-brick": `${across}x${down}@${z}` }, ...layers);
}

/** From the back to the front, so that each hides those behind it. */
export function inPaintersOrder<Item extends { brick: Brick }>(items: Item[]): Item[] {
  const [seen, ordered] = [new Set<Item>(), [] as Item[]];
  const isBehind = (one: Brick, other: Brick) => one.x < other.x + other.across && one.y < other.y + other.down;
  const visit = (item: Item) => {
    if (seen.has(item)) return;
    seen.add(item);
    items.filter((other) => isBehind(other.brick, item.brick)).forEach(visit);
    ordered.push(item);
  };
  items.forEach(visit);
  return ordered;
}

/** An empty picture with a plate that holds these bricks, and room for them to rise. */
export function drawPlate(bricks: Brick[]): SVGElement {
  const [left, back] = [Math.min(...bricks.map(({ x }) => x)) - PLATE.rim, Math.min(...bricks.map(({ y }) => y)) - PLATE.rim];
  const right = Math.max(...bricks.map(({ x, across }) => x + across)) + PLATE.rim;
  const front = Math.max(...bricks.map(({ y, down }) => y + down)) + PLATE.rim;
  const headroom = Math.max(3, ...bricks.map(heightOf)) + 1;
  const [u, v] = [project([left, front, 0])[0] - 0.1, project([left, back, headroom])[1]];
  const [width, height] = [project([right, back, 0])[0] + 0.1 - u, project([right, front, -PLATE.depth])[1] + 0.1 - v];
  const plate = svg("g", { class: "plate" }, ...block([left, back], [right, front], -PLATE.depth, 0));
  return svg("svg", { class: "bricks", viewBox: `${u} ${v} ${width} ${height}`, width: width * PIXELS, height: height * PIXELS }, plate);
}

/**
 * Each stud's square is quartered by its diagonals, and a quarter points at the line along it.
 * `offered` gives the key for a line as it is seen, if a move has it.
 */
export function drawTargets(brick: Brick, spot: number, offered: (key: string) => string | undefined): SVGElement {
  const height = heightOf(brick);
  const quarters = upTo(0, brick.across * brick.down).flatMap((at) => {
    const [column, row] = [at % brick.across, Math.floor(at / brick.across)];
    const point = (dx: number, dy: number): Point => [brick.x + column + dx, brick.y + row + dy, height];
    const keys = [`down${row}+`, `across${column + 1}-`, `down${row + 1}-`, `across${column}+`];
    const corners = [point(0, 0), point(1, 0), point(1, 1), point(0, 1)];
    return keys.flatMap((_, side) => {
      // A quarter at the rim has no line of its own, and lends itself to another of its square.
      const key = [0, 2, 1, 3].map((turn) => offered(keys[(side + turn) % 4])).find(Boolean);
      const points = [corners[side], corners[(side + 1) % 4], point(0.5, 0.5)].map(spelt).join(" ");
      return key ? [svg("polygon", { points, "data-spot": spot, "data-key": key })] : [];
    });
  });
  // The pile shields the lines that it hides.
  const shield = block([brick.x, brick.y], [brick.x + brick.across, brick.y + brick.down], 0, height);
  for (const own of shield) own.removeAttribute("class");
  return svg("g", { class: "targets", "data-spot": spot }, ...shield, ...quarters);
}

/** A brick as it is seen from behind. */
export const turnedBrick = (brick: Brick): Brick => ({ ...brick, x: -brick.x - brick.across, y: -brick.y - brick.down });

/** The same for a key of the brick, and back again. */
export function turnedKey(brick: Brick, key: string): string {
  const [, side, offset, sign] = /^(across|down)(\d+)(.)$/.exec(key)!;
  return `${side}${brick[side as "across" | "down"] - Number(offset)}${sign === "+" ? "-" : "+"}`;
}

/** The line of a key, on top of the brick. */
export function drawLine(brick: Brick, key: string): SVGElement {
  const [{ x, y, across, down }, height] = [brick, heightOf(brick)];
  const offset = Number(/\d+/.exec(key)![0]);
  const ends: Point[] = key.startsWith("across")
    ? [[x + offset, y - 0.3, height], [x + offset, y + down + 0.3, height]]
    : [[x - 0.3, y + offset, height], [x + across + 0.3, y + offset, height]];
  return svg("polyline", { class: "cut", points: ends.map(spelt).join(" ") });
}
