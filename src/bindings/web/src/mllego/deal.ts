/** A split in the making: the other models of the package are dealt out to the splitter's inner models. */

import { button, h } from "../dom";
import { renderModel } from "./bricks";
import { draggable } from "./drag";
import { nameOf } from "./puzzle";
import type { Model, Move, Package } from "./puzzle";

export class Deal {
  readonly #inner: Model[];
  readonly #others: Model[];
  /** For each model that has been dealt, the inner model that it joins. */
  readonly #places = new Map<Model, number>();
  #chosen: Model | undefined;

  constructor(
    readonly source: Package,
    private readonly splitter: Model,
  ) {
    this.#inner = splitter.inner ?? [];
    this.#others = source.models.filter((model) => model !== splitter);
  }

  /** The move, once nothing is left to choose. */
  get move(): Move | undefined {
    if (this.#inner.length > 1 && this.#waiting.length > 0) return undefined;
    const share = (_: Model, at: number) => this.#others.filter((own) => (this.#places.get(own) ?? 0) === at).map(nameOf);
    return { move: "split", piece: nameOf(this.splitter), with: this.#inner.map(share) };
  }

  get #waiting(): Model[] {
    return this.#others.filter((model) => !this.#places.has(model));
  }

  put(model: Model, at: number): void {
    this.#places.set(model, at);
  }

  render(onChange: () => void, onCancel: () => void): HTMLElement {
    const waiting = this.#waiting;
    const chosen = waiting.find((model) => model === this.#chosen) ?? waiting[0];
    const put = (models: Model[], at: number) => {
      for (const model of models) this.put(model, at);
      onChange();
    };
    const choose = (model: Model) => {
      this.#places.delete(model);
      this.#chosen = model;
      onChange();
    };
    const movable = (model: Model) => {
      const label = `${this.#places.has(model) ? "Take back" : "Choose"} model ${nameOf(model)}: ${model.text}`;
      const handle = h("button", { class: "mll-whole", "aria-label": label, "aria-pressed": model === chosen, onclick: () => choose(model) });
      const element = renderModel(model, handle);
      const drop = (tray: HTMLElement | null) => (tray ? put([model], Number(tray.dataset.tray)) : choose(model));
      draggable(handle, { lift: () => element, targets: () => "[data-tray]", drop });
      return element;
    };
    const trays = this.#inner.map((inner, at) => {
      const dealt = this.#others.filter((model) => this.#places.get(model) === at);
      const here = button(`Put model ${nameOf(chosen)} here`, () => put([chosen], at), "small");
      here.dataset.key = `tray ${at}`;
      const all = waiting.length > 1 && button("All the rest", () => put(waiting, at), "small quiet");
      const onclick = ({ target }: Event) => (target as Element).closest("button") ?? put([chosen], at);
      return h(
        "div",
        { class: "mll-package mll-tray", role: "group", "aria-label": `New package with ${inner.text}`, "data-tray": at, onclick },
        h("div", { class: "mll-models" }, renderModel(inner), dealt.map(movable)),
        h("div", { class: "row" }, here, all),
      );
    });
    const title = h("span", { class: "grow" }, h("strong", null, "Deal out the other models. "), "Drag each to a new package, or choose it and then its package.");
    return h(
      "div",
      { class: "mll-deal", role: "group", "aria-label": "Deal", onkeydown: ({ key }) => void (key === "Escape" && onCancel()) },
      h("div", { class: "row" }, title, button("Cancel", onCancel, "small")),
      h("div", { class: "mll-models" }, waiting.map(movable)),
      h("div", { class: "mll-trays" }, trays),
    );
  }
}
