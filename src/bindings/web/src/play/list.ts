/** The moves of one piece as buttons. Every game can be played here, also by keyboard. */

import { button, h, type Child } from "../dom";
import { drawBoard, sizeOf } from "./boards";
import type { Match } from "./match";
import { leaves, type Gesture, type Piece } from "./piece";
import { MOST_MOVES } from "./referee";
import { nameOf, tellTarget, type Spot } from "./stage";
import { briefly, type Wanted } from "./values";

export const PAGE = 24;
const MOST_PICTURED_CELLS = 150;

export interface ListOptions {
  /** How many moves are shown. */
  count: number;
  more: () => void;
  preview: (move?: [Spot, Gesture]) => void;
  /** If values are shown. */
  wanted?: Wanted;
}

export function drawList(match: Match, { count, more, preview, wanted }: ListOptions): Child {
  const draft = match.draft!;
  const { live, focus: spot } = draft;
  if (!spot) return null;
  const [gestures, isAlone] = [draft.listed(spot), draft.isAlone(spot)];
  const isCut = match.referee.knownMoves(spot.piece, draft.stage.mover)?.isCut;

  function entry(gesture: Gesture, spot: Spot): HTMLElement {
    const { name, to } = gesture.move;
    const told = tellTarget(spot.piece, to, { ...gesture, name }, Boolean(spot.brick));
    const [position, turn] = isAlone ? [draft.stage.position.source, [{ path: spot.path, to: to.source }]] : [to.source];
    const [show, hide] = [() => preview([spot, gesture]), () => preview()];
    return h(
      "button",
      { type: "button", onclick: () => match.choose(spot, gesture), onpointerenter: show, onfocus: show, onpointerleave: hide, onblur: hide },
      !spot.brick && picture(spot.piece, gesture),
      h("span", { class: "mono" }, told),
      wanted?.into(h("span", null, "…"), (values) => briefly(values, isAlone), position, turn),
    );
  }

  const chooser = h(
    "select",
    { name: "piece", value: String(live.indexOf(spot)), onchange: () => match.select(live[Number(chooser.value)]) },
    live.map((own, at) => h("option", { value: String(at) }, `${at + 1}. ${nameOf(own)}${draft.chosen.has(own) ? " ✓" : ""}`)),
  );
  return [
    live.length > 1 && h("label", { class: "row" }, "Piece", chooser),
    draft.aim && h("p", { class: "muted" }, `${gestures.length} moves fit what you pointed at.`),
    wanted && !isAlone && h("small", { class: "muted" }, "The values are those of what this piece becomes."),
    h("div", { class: "choices" }, gestures.slice(0, count).map((gesture) => entry(gesture, spot))),
    gestures.length > count && button(`Show more (${gestures.length - count}${isCut ? "+" : ""})`, more, "quiet small more"),
    isCut && h("p", { class: "muted" }, `At most the first ${MOST_MOVES} moves are listed.`),
    (isCut || gestures.length > PAGE) && !spot.brick && !spot.piece.board && typing(match, spot),
  ];
}

/** A board with the cells that change, or else the pictures of what is left. */
function picture(from: Piece, { move, cells }: Gesture): Child {
  const board = (piece: Piece, marked: string[]) => {
    const size = sizeOf(piece.board!);
    if (size[0] * size[1] > MOST_PICTURED_CELLS) return null;
    const drawn = drawBoard(size, [[piece, 0]]);
    for (const cell of drawn.querySelectorAll<SVGElement>("[data-key]")) cell.classList.toggle("going", marked.includes(cell.dataset.key!));
    return drawn;
  };
  const pictures =
    from.board && cells.length > 0
      ? [board(from, cells)]
      : leaves(move.to).slice(0, 4).map((part) => (part.board ? board(part, []) : part.text !== null && h("pre", null, part.text)));
  return pictures.some(Boolean) && h("span", { class: "pictures", "aria-hidden": true }, pictures);
}

/** For a move far down the list. For one heap, a number stands for the heap that is left. */
function typing(match: Match, spot: Spot): HTMLElement {
  const { source, arguments: own } = spot.piece;
  const size = own.length === 1 && /^(number|string)$/.test(typeof own[0][1]) ? `(${String(own[0][1])})` : "";
  const at = size ? source.lastIndexOf(size) : -1;
  const field = h("input", { name: "target", class: "mono grow", required: true, autocomplete: "off", spellcheck: false });
  field.placeholder = at < 0 ? "a position" : "a number, or a position";
  const onsubmit = (event: Event) => {
    event.preventDefault();
    const typed = field.value.trim();
    const isNumber = at >= 0 && /^[\d\s+*-]+$/.test(typed);
    match.type(spot, isNumber ? `${source.slice(0, at)}(${typed})${source.slice(at + size.length)}` : typed);
  };
  return h("form", { class: "row", onsubmit }, h("label", { class: "row grow" }, "Leave", field), h("button", null, "Move"));
}
