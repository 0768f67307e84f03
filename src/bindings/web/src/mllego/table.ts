/** The bricks in play. A gesture becomes a move, which the engine takes or refuses. */

import { button, h } from "../dom";
import { frontOf, highlight, rearrange, renderModel, renderPackage, reveal, seamUnder } from "./bricks";
import { Deal } from "./deal";
import { draggable } from "./drag";
import { nameOf } from "./puzzle";
import type { Model, Move, Package, Piece, Position } from "./puzzle";

const STOPS = "button:not([tabindex='-1'])";
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Table {
  readonly element = h("div", { class: "mll-table", role: "group", "aria-label": "Bricks", onkeydown: (event) => this.#walk(event) });
  #position: Position = { packages: [], moves: [], isWon: false };
  #hint: Move | undefined;
  #deal: Deal | undefined;

  constructor(private readonly propose: (move: Move) => void) {}

  show(position: Position, hint?: Move): void {
    this.#position = position;
    this.#hint = hint;
    this.#deal = undefined;
    this.#render();
    reveal(this.element, ".mll-mark");
  }

  /** Whether there was a deal to give up. */
  cancelDeal(): boolean {
    if (!this.#deal) return false;
    this.show(this.#position, this.#hint);
    return true;
  }

  #render(): void {
    const stops = () => [...this.element.querySelectorAll<HTMLElement>(STOPS)];
    const focused = this.element.contains(document.activeElement) ? (document.activeElement as HTMLElement) : undefined;
    const place = focused ? Math.max(0, stops().indexOf(focused)) : 0;
    const packages = this.#position.packages.map((own, at) =>
      own === this.#deal?.source
        ? this.#deal.render(() => this.#advance(this.#deal!), () => this.cancelDeal())
        : renderPackage(own, at, own.models.map((model) => this.#model(model, own))),
    );
    rearrange(this.element, packages);
    if (!focused) return;
    const keyed = (key?: string) => stops().find((stop) => key && stop.dataset.key === key);
    (keyed(focused.dataset.key) ?? keyed("tray 0") ?? stops()[place] ?? stops().at(-1))?.focus({ preventScroll: true });
  }

  #model(model: Model, source: Package): HTMLElement {
    if (source.isPair) return renderModel(model);
    const can = (move: string, piece: number) => this.#position.moves.some((own) => own.move === move && own.piece === piece);
    const seams = model.pieces.filter(({ number }) => can("break", number)).map((piece) => {
      const label = `Break under piece ${piece.number}`;
      const onclick = () => this.propose({ move: "break", piece: piece.number });
      return h("button", { class: "mll-seam", style: seamUnder(piece), title: label, "aria-label": label, onclick });
    });
    const fronts = model.pieces.map((piece) => this.#front(piece, model, source, () => element));
    const element = renderModel(model, fronts, seams, highlight(model, this.#hint));
    const action = (verb: string, act: () => void) => {
      const control = button(verb, act, "small");
      control.ariaLabel = `${verb} piece ${nameOf(model)}`;
      return control;
    };
    const split = model.inner && action("Split", () => this.#advance(new Deal(source, model)));
    const remove = can("remove", nameOf(model)) && action("Remove", () => this.propose({ move: "remove", piece: nameOf(model) }));
    return h("div", { class: "mll-loose" }, element, h("div", { class: "mll-actions" }, split, remove));
  }

  /** The keyboard has the seams and the buttons, so a front is for pointers alone. */
  #front(piece: Piece, model: Model, source: Package, picture: () => HTMLElement): HTMLElement {
    const isLast = piece === model.pieces.at(-1);
    const isLoose = model.pieces.length === 1;
    const isEnd = isLast || piece === model.pieces[0];
    const pull = (): Move => (isLoose ? { move: "remove", piece: piece.number } : { move: "break", piece: piece.number - Number(isLast) });
    const onclick = () => (model.inner && isEnd ? this.#advance(new Deal(source, model)) : this.propose(pull()));
    const colour = { _: "blank ", "": "" }[piece.colour] ?? `${piece.colour} `;
    const title = `Piece ${piece.number}: ${colour}${piece.mould}`;
    const front = h("button", { class: "mll-front", style: frontOf(piece), tabIndex: -1, title, "aria-label": title, onclick });

    // A splitter or a single piece travels whole, and any other model comes apart.
    const isWhole = isLoose || model.inner !== null;
    const inners = () => source.models.flatMap((own) => (own === model ? [] : (own.inner ?? []).map((inner, at) => ({ own, inner, at }))));
    const holder = (target: HTMLElement | null) => inners().find(({ inner }) => inner.pieces.some(({ number }) => `${number}` === target?.dataset.piece));
    front.dataset.piece = `${piece.number}`;
    draggable(front, {
      lift: () => {
        const [, y, , height] = piece.front;
        const clip = isWhole ? "none" : isLast ? `inset(${y}px 0 0)` : `inset(0 0 ${model.height - y - height}px)`;
        picture().style.setProperty("--lifted", clip);
        return picture();
      },
      targets: () => (isWhole ? inners().flatMap(({ inner }) => inner.pieces.map(({ number }) => `[data-piece="${number}"]`)).join() : ""),
      drop: (target) => {
        const joined = holder(target);
        if (!joined) return onclick();
        const deal = new Deal(source, joined.own);
        deal.put(model, joined.at);
        this.#advance(deal);
      },
    });
    return front;
  }

  #advance(deal: Deal): void {
    const { move } = deal;
    if (move) return this.propose(move);
    this.#deal = deal;
    this.#render();
  }

  #walk(event: KeyboardEvent): void {
    const step = ARROWS[event.key];
    const stops = [...this.element.querySelectorAll<HTMLElement>(STOPS)];
    if (!step || stops.length === 0) return;
    event.preventDefault();
    stops.at((stops.indexOf(event.target as HTMLElement) + step) % stops.length)?.focus();
  }
}
