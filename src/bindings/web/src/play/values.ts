/** Values on request. They are fetched one at a time, so that a move never waits long behind them. */

import { fill, h, messageOf, type Child } from "../dom";
import type { Match } from "./match";
import type { Values } from "./referee";
import type { Act } from "./saved";
import { nameOf } from "./stage";

const MOST_PIECES = 24;

const MEANINGS = { P: "the player who just moved wins", N: "the player to move wins", D: "a draw" };

/** The places that wait for values, in one drawing of the page. */
export class Wanted {
  readonly #queue: (() => Promise<void>)[] = [];

  constructor(private readonly match: Match) {}

  /** Has an element filled once the values are there. */
  into(element: HTMLElement, show: (values: Values) => Child, position: string, turn?: Act[]): HTMLElement {
    const failed = (error: unknown) => h("span", { class: "muted", title: messageOf(error) }, "no values");
    this.#queue.push(async () => fill(element, await this.match.referee.values(position, turn).then(show, failed)));
    return element;
  }

  async fetch(): Promise<void> {
    while (this.#queue.length > 0) await this.#queue.shift()!();
  }

  cancel(): void {
    this.#queue.length = 0;
  }
}

/** `isTurn` says that they are those of the whole position after a move. */
export function briefly({ outcome, grundy, ks }: Values, isTurn: boolean): Child {
  const [word, kind] = outcome && isTurn ? { P: ["wins", "good"], N: ["loses", "bad"], D: ["draws", "warn"] }[outcome] : [outcome ?? "?", ""];
  const figures = [grundy !== null && `Grundy ${grundy}`, ks !== null && `KS ${ks}`].filter(Boolean).join(" · ");
  return [h("span", { class: `badge ${kind}` }, word), " ", h("small", { class: "muted" }, figures)];
}

/** Those of the position, and of each different piece by itself. */
export function drawValues(match: Match, wanted: Wanted): Child {
  const { position, spots } = match.draft!.stage;
  const row = (name: string, source: string) => {
    const head = () => h("th", { scope: "row" }, name);
    const cells = ({ outcome, grundy, ks }: Values) => [
      head(),
      h("td", { title: outcome ? MEANINGS[outcome] : undefined }, outcome ?? "?"),
      [grundy, ks].map((value) => h("td", null, value ?? "?")),
    ];
    return wanted.into(h("tr", null, head(), h("td", { colSpan: 3, class: "muted" }, "…")), cells, source);
  };
  const pieces = new Map(spots.filter(({ isLive }) => isLive && position.compound).map((spot) => [spot.piece.source, nameOf(spot)]));
  return [
    h(
      "table",
      { class: "values" },
      h("thead", null, h("tr", null, ["", "outcome", "Grundy", "KS"].map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", null, row("The position", position.source), [...pieces].slice(0, MOST_PIECES).map(([source, name]) => row(name, source))),
    ),
    h("small", { class: "muted" }, `N: ${MEANINGS.N}. P: the other does. D: a draw. ?: it takes long, or there is none.`, match.saved.misere && " All are for misère play."),
  ];
}
