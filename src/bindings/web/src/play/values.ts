/** Values on request. They are fetched one at a time, so that a move never waits long behind them. */

import { fill, h, messageOf, type Child } from "../dom";
import type { Match } from "./match";
import type { Values } from "./referee";
import type { Act } from "./saved";
import { nameOf } from "./stage";

const MOST_PIECES = 24;

const MEANINGS = {
  P: "the player who just moved wins",
  N: "the player to move wins",
  D: "a draw",
  L: "Left wins, whoever starts",
  R: "Right wins, whoever starts",
};

/** The places that wait for values, in one drawing of the page. */
export class Wanted {
  readonly #queue: (() => Promise<void>)[] = [];

  constructor(private readonly match: Match) {}

  /** Has an element filled once the values are there. */
  into(element: HTMLElement, show: (values: Values) => Child, position: string, turn?: Act[]): HTMLElement {
    const { mover } = this.match.draft!.stage;
    const failed = (error: unknown) => h("span", { class: "muted", title: messageOf(error) }, "no values");
    this.#queue.push(async () => fill(element, await this.match.referee.values(position, mover, turn).then(show, failed)));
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
export function briefly({ outcome, grundy, ks, partizan }: Values, isTurn: boolean): Child {
  const [word, kind] = outcome && isTurn ? { P: ["wins", "good"], N: ["loses", "bad"], D: ["draws", "warn"] }[outcome] : [(partizan ? partizan.outcome : outcome) ?? "?", ""];
  const figures = [partizan?.value, grundy !== null && `Grundy ${grundy}`, ks !== null && `KS ${ks}`].filter(Boolean).join(" · ");
  return [h("span", { class: `badge ${kind}` }, word), " ", h("small", { class: "muted" }, figures)];
}

/** The value and the temperature. In normal play an impartial piece counts as its nimber. */
function asPartizan({ partizan, grundy }: Values, misere: boolean): (string | null)[] {
  if (partizan) return [partizan.value, partizan.temperature];
  if (misere || grundy === null || !/^\d+$/.test(grundy)) return [null, null];
  return grundy === "0" ? ["0", "-1"] : [grundy === "1" ? "*" : `*${grundy}`, "0"];
}

/** Those of the position, and of each different piece by itself. */
export function drawValues(match: Match, wanted: Wanted): Child {
  const { position, spots } = match.draft!.stage;
  const { isPartizan } = match;
  const row = (name: string, source: string) => {
    const head = () => h("th", { scope: "row" }, name);
    const cells = (values: Values) => {
      const { outcome } = values.partizan ?? values;
      const figures = isPartizan ? asPartizan(values, match.saved.misere) : [values.grundy, values.ks];
      return [head(), h("td", { title: outcome ? MEANINGS[outcome] : undefined }, outcome ?? "?"), figures.map((value) => h("td", null, value ?? "?"))];
    };
    return wanted.into(h("tr", null, head(), h("td", { colSpan: 3, class: "muted" }, "…")), cells, source);
  };
  const pieces = new Map(spots.filter(({ isLive }) => isLive && position.compound).map((spot) => [spot.piece.source, nameOf(spot)]));
  return [
    h(
      "table",
      { class: "values" },
      h("thead", null, h("tr", null, ["", "outcome", ...(isPartizan ? ["value", "temperature"] : ["Grundy", "KS"])].map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", null, row("The position", position.source), [...pieces].slice(0, MOST_PIECES).map(([source, name]) => row(name, source))),
    ),
    h("small", { class: "muted" }, `N: ${MEANINGS.N}. P: the other does. ${isPartizan ? "L, R: Left or Right wins, whoever starts" : "D: a draw"}. ?: it takes long, or there is none.`, match.saved.misere && " All are for misère play."),
  ];
}
