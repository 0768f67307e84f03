import edited from "../../../../../examples/variants/new.kal?raw";
import original from "../../../../../examples/variants/old.kal?raw";

export type Pair<T> = [T, T];

/** All that the tab stores, and that its link holds. */
export interface Comparison {
  texts: Pair<string>;
  /** A name or an expression. Without one, every definition is compared. */
  game: string;
  /** Clauses such as `n in 0..99`. */
  range: string;
  misere: boolean;
}

/** What the report and its errors call the two texts. */
export const NAMES: Pair<string> = ["version A", "version B"];

/** Without the comments at the top, which speak of files. */
export const EXAMPLE = [original, edited].map((text) => text.replace(/^(#(?!#).*\n)+\n/, "")) as Pair<string>;

/** The state may come from a stranger's link, so whatever does not fit takes its default. */
export function comparisonOf(state: unknown): Comparison {
  const { texts, game, range, misere } = (state ?? {}) as Partial<Record<keyof Comparison, unknown>>;
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  return {
    texts: Array.isArray(texts) ? [text(texts[0]), text(texts[1])] : EXAMPLE,
    game: text(game),
    range: text(range),
    misere: misere === true,
  };
}
