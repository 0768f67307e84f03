/** Models and packages as they look, with nothing to press. */

import { h } from "../dom";
import type { Child } from "../dom";
import { nameOf } from "./puzzle";
import type { Model, Move, Package, Piece } from "./puzzle";

/** A finger on a larger model scrolls, since it could not reach past it. */
const MOST_DRAGGED = { width: 380, height: 420 };

/** The library's picture of a model, under things that are placed on it. */
export function renderModel(model: Model, ...overlays: Child[]): HTMLElement {
  const picture = h("div", { role: "img", "aria-label": `Model ${nameOf(model)}: ${model.text}` });
  picture.innerHTML = model.svg;
  const isSmall = model.width <= MOST_DRAGGED.width && model.height <= MOST_DRAGGED.height;
  const style = `width: ${model.width}px; height: ${model.height}px`;
  return h("div", { class: `mll-model ${isSmall ? "is-small" : ""}`, style, "data-model": nameOf(model) }, picture, overlays);
}

export function renderPackage({ isPair }: Package, at: number, ...children: Child[]): HTMLElement {
  const name = `Package ${at + 1}`;
  const title = h("div", { class: "label" }, name, isPair && " · a pair ✓");
  const contents = h("div", { class: "mll-models" }, children);
  return h("div", { class: `mll-package ${isPair ? "is-pair" : ""}`, role: "group", "aria-label": name }, title, contents);
}

export function frontOf({ front: [x, y, width, height] }: Piece): string {
  return `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
}

export function seamUnder({ front: [x, y, width, height] }: Piece): string {
  return `left: ${x}px; top: ${y + height}px; width: ${width}px`;
}

/** Lights up where a move is made, if that is in this model. */
export function highlight(model: Model, move: Move | undefined): Child {
  const piece = model.pieces.find(({ number }) => number === move?.piece);
  if (!move || !piece) return null;
  if (move.move === "break") return h("div", { class: "mll-mark is-seam", style: seamUnder(piece) });
  const pieces = new Set([piece, model.pieces.at(-1)!]);
  return [...pieces].map((own) => h("div", { class: "mll-mark", style: frontOf(own) }));
}

/** Replaces what is on the table. The models glide from where their first pieces lay. */
export function rearrange(table: HTMLElement, children: HTMLElement[]): void {
  const fronts = () => [...table.querySelectorAll("[id^=piece-]")];
  const before = new Map(fronts().map((front) => [front.id, front.getBoundingClientRect()]));
  table.replaceChildren(...children);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const glides = [...table.querySelectorAll<HTMLElement>(".mll-model")].map((model) => {
    const id = `piece-${model.dataset.model}`;
    return { model, from: before.get(id), to: model.querySelector(`#${id}`)?.getBoundingClientRect() };
  });
  for (const { model, from, to } of glides) {
    if (!from?.width || !to || (from.x === to.x && from.y === to.y)) continue;
    const [right, down] = [from.x - to.x, from.y - to.y].map((pixels) => pixels / model.currentCSSZoom);
    model.animate({ translate: [`${right}px ${down}px`, "0 0"] }, { duration: 260, easing: "ease-out" });
  }
}

/** Scrolls a box, and not the page, until what is marked in it shows. */
export function reveal(box: HTMLElement, marked: string): void {
  const mark = box.querySelector<HTMLElement>(marked);
  if (!mark) return;
  for (const glide of mark.parentElement?.getAnimations() ?? []) glide.finish();
  const [inner, outer] = [mark.getBoundingClientRect(), box.getBoundingClientRect()];
  const margin = outer.height / 4;
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) box.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}
