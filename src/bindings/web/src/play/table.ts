/** The position, drawn by its shape, and the pointing at it. */

import { fill, h, type Child } from "../dom";
import { drawBoard, fitTogether, sizeOf } from "./boards";
import { colourOf, drawLine, drawPile, drawPlate, drawTargets, inPaintersOrder, turnedBrick, turnedKey } from "./brick-art";
import { cut, type Brick } from "./bricks";
import type { Aim, Draft } from "./draft";
import { drawHeaps, heapsOf } from "./heaps";
import type { Match } from "./match";
import { ruleOf, startsWith, type Gesture, type Path, type Piece } from "./piece";
import { arranged, type Spot } from "./stage";
import { svg } from "./svg";

/** Of the pieces that are no bricks. The others are only in the list. */
const MOST_DRAWN = 100;

/** What is shown over the position: moves, and keys that have been pointed at. */
interface Overlay {
  moves: Map<Spot, Gesture>;
  aim?: Aim;
}

export interface Table {
  element: HTMLElement;
  /** Bricks can be turned round, since one may hide another. */
  show(match: Match, isTurned: boolean): void;
  /** Shows a move of the list, or none. */
  preview(move?: [Spot, Gesture]): void;
}

export function createTable(changed: () => void): Table {
  const element = h("div", { class: "table", role: "img" });
  let [match, drawn]: [Match?, Draft?] = [];
  let [painters, fetched] = [[] as ((overlay: Overlay) => void)[], ""];
  let hovered: string | undefined;

  function aimOf({ target }: Event): Aim | undefined {
    const { spot, key } = (target as Element).closest<HTMLElement>("[data-key]")?.dataset ?? {};
    return match?.isYours && drawn && key ? drawn.aimAt(drawn.stage.spots[Number(spot)], key) : undefined;
  }

  function paint(move?: [Spot, Gesture], aim = drawn?.aim): void {
    if (!drawn) return;
    const moves = new Map(move ? [...drawn.beside(move[0]), move] : (match?.advice?.shown ?? drawn.chosen));
    if (aim && !move) moves.delete(aim.spot);
    for (const painter of painters) painter({ moves, aim });
  }

  element.onpointerover = (event) => {
    const aim = event.pointerType === "touch" ? undefined : aimOf(event);
    const signature = aim && `${aim.spot.path.join()} ${aim.keys.join()} ${Boolean(aim.chosen)}`;
    if (signature === hovered) return;
    hovered = signature;
    const gesture = aim?.chosen ?? aim?.exact;
    paint(gesture && [aim!.spot, gesture], aim);
  };
  element.onpointerleave = () => paint((hovered = undefined));
  element.onclick = (event) => {
    if (!match?.isYours || !drawn) return;
    const aim = aimOf(event);
    if (aim?.chosen) return match.choose(aim.spot, aim.chosen);
    drawn.aim = aim?.keys === drawn.aim?.keys ? undefined : aim;
    match.advice = undefined;
    const spot = drawn.stage.spots[Number((event.target as Element).closest<HTMLElement>("[data-spot]")?.dataset.spot)];
    if (spot?.isLive) match.select(spot);
    else changed();
  };

  function show(next: Match, isTurned: boolean): void {
    match = next;
    const { draft } = next;
    const known = [isTurned, draft?.live.map(({ piece }) => Boolean(next.referee.knownMoves(piece, draft.stage.mover)))].join();
    if (draft !== drawn || known !== fetched) {
      [drawn, fetched, painters] = [draft, known, []];
      fill(element, draft && drawStage(draft, isTurned, painters));
      element.ariaLabel = draft ? `The position ${draft.stage.position.label}` : "No position";
    }
    element.classList.toggle("yours", next.isYours);
    element.classList.toggle("theirs", next.toMove === "kalmar" && Boolean(next.advice));
    hovered = undefined;
    const exact = draft?.aim?.exact;
    paint(exact && [draft.aim!.spot, exact]);
  }

  return { element, show, preview: (move) => paint(move) };
}

function drawStage(draft: Draft, isTurned: boolean, painters: ((overlay: Overlay) => void)[]): Child {
  const { position, spots, marks } = draft.stage;
  const numbers = new Map(spots.map((spot, at) => [spot, at]));
  const hidden = new Set(spots.filter(({ brick }) => !brick).slice(MOST_DRAWN));
  const isMixed = new Set(spots.flatMap(({ piece }) => piece.ruleset ?? [])).size > 1;
  const sheets = new Set(spots.map(({ sheet }) => sheet));

  function compound(piece: Piece, path: Path, within: Spot[]): Child {
    const own = within.filter((spot) => spot.path.length <= path.length + 1);
    const inner = piece.parts.flatMap((part, at) => {
      const deeper = part.compound ? within.filter((spot) => startsWith(spot.path, [...path, at])) : [];
      if (deeper.length === 0) return [];
      return h("div", { class: "compound" }, h("p", { class: "muted" }, ruleOf(part.compound!)), compound(part, [...path, at], deeper));
    });
    const bricks = own.filter(({ brick }) => brick);
    const groups: Spot[][] = [];
    for (const spot of own.filter(({ brick }) => !brick)) {
      const group = groups.find((others) => others.every((other) => other.sheet === spot.sheet && fitTogether(other.piece, spot.piece)));
      if (group) group.push(spot);
      else groups.push([spot]);
    }
    const figures = groups.map(figure);
    const heaps = figures.filter((figure) => figure.classList.contains("heaps"));
    const others = figures.filter((figure) => !heaps.includes(figure));
    return [bricks.length > 0 && scene(bricks), heaps.length > 0 && h("div", { class: "shelf" }, heaps), others, inner];
  }

  function figure(group: Spot[]): Element {
    const spot = group[0];
    const { piece } = spot;
    const heaps = heapsOf(piece);
    const drawn = piece.board
      ? drawBoard(sizeOf(piece.board), group.map((own) => [own.piece, numbers.get(own)!]), marks.filter(({ sheet }) => sheet === spot.sheet))
      : heaps && (!spot.isLive || draft.gestures(spot).length > 0)
        ? drawHeaps(piece, heaps, numbers.get(spot)!, isMixed)
        : h("div", { class: "token", "data-spot": numbers.get(spot) }, h("pre", null, piece.text ?? piece.label));
    drawn.classList.toggle("ended", !spot.isLive && !piece.board);
    if (spot.by) drawn.classList.add(`by-${spot.by}`);
    const cells = [...drawn.querySelectorAll<HTMLElement>("[data-key]")];
    const offered = new Map(group.map((own) => [own, keysOf(draft.gestures(own))]));
    painters.push(({ moves, aim }) => {
      const next = keysOf(aim?.candidates ?? []);
      drawn.classList.toggle("moving", group.some((own) => moves.has(own)));
      drawn.classList.toggle("focus", draft.live.length > 1 && spot === draft.focus);
      for (const { classList, dataset } of cells) {
        const [own, key] = [spots[Number(dataset.spot)], dataset.key!];
        classList.toggle("offered", offered.get(own)!.has(key));
        classList.toggle("going", moves.get(own)?.cells.includes(key) ?? false);
        classList.toggle("picked", aim?.spot === own && aim.keys.includes(key));
        classList.toggle("next", aim?.spot === own && !aim.chosen && next.has(key));
      }
    });
    return drawn;
  }

  function scene(own: Spot[]): Element {
    const seen = (brick: Brick) => (isTurned ? turnedBrick(brick) : brick);
    const seenKey = ({ brick }: Spot, key: string) => (isTurned ? turnedKey(brick!, key) : key);
    const standing = new Map(own.map((spot) => [spot, { spot, brick: seen(spot.brick!), pile: drawPile(seen(spot.brick!)) }]));
    const [art, plate] = [svg("g"), drawPlate([...standing.values()].map(({ brick }) => brick))];
    const targets = inPaintersOrder([...standing.values()]).map(({ spot, brick }) => {
      const offered = keysOf(draft.gestures(spot));
      return drawTargets(brick, numbers.get(spot)!, (key) => [seenKey(spot, key)].find((own) => offered.has(own)));
    });
    plate.append(art, ...targets);
    painters.push(({ moves, aim }) => {
      const shown = own.flatMap((spot) => {
        const [gesture, whole] = [moves.get(spot), spot.brick!];
        const parts = gesture && cut(spot.piece, whole, arranged(gesture.move.to, gesture.order), gesture.rises);
        return parts?.map(seen).map((brick) => ({ brick, pile: drawPile(brick, brick.z > whole.z ? "rising" : "") })) ?? standing.get(spot)!;
      });
      const keys = aim && standing.has(aim.spot) && !moves.has(aim.spot) ? aim.keys : [];
      const lines = keys.map((key) => drawLine(seen(aim!.spot.brick!), seenKey(aim!.spot, key)));
      art.replaceChildren(...inPaintersOrder(shown).map(({ pile }) => pile), ...lines);
    });
    const layers = [...new Set(own.map(({ brick }) => brick!.z))].sort((a, b) => a - b);
    return h("div", { class: "scene" }, plate, h("p", { class: "legend" }, layers.map((z) => h("span", { class: colourOf(z) }, `layer ${z}`))));
  }

  // A board that has been covered has no piece left, but is worth seeing.
  const covered = [...Map.groupBy(marks.filter(({ sheet }) => !sheets.has(sheet)), ({ sheet }) => sheet).values()];
  return [
    compound(position, [], spots.filter((spot) => !hidden.has(spot))),
    covered.map((own) => drawBoard(own[0].size, [], own)),
    hidden.size > 0 && h("p", { class: "muted" }, `and ${hidden.size} more pieces, which are in the list`),
    spots.length + covered.length === 0 && h("p", { class: "muted" }, "Nothing is left."),
  ];
}

const keysOf = (gestures: Gesture[]) => new Set(gestures.flatMap(({ keys }) => keys.flat()));
