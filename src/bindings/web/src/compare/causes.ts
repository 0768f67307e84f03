import { diff } from "@codemirror/merge";
import { ChangeSet, Text } from "@codemirror/state";
import type { Mark } from "../editor";
import type { Place, Range } from "../engine";
import { NAMES } from "./comparison";
import type { Pair } from "./comparison";

/** The lines that make a move which the other version lacks. A version with no such line has the same place marked. */
export function marksOf(causes: Place[], texts: Pair<string>): Pair<Mark[]> {
  const ranges = NAMES.map((name) => causes.flatMap(({ source, range }) => (source === name && range ? [range] : [])));
  const marks = (side: 0 | 1): Mark[] => {
    const [own = [], others = []] = side ? ranges.toReversed() : ranges;
    if (own.length > 0) return lines(texts[side], own, "warn");
    return lines(texts[side], counterparts(others, texts[side ? 0 : 1], texts[side]), "accent");
  };
  return [marks(0), marks(1)];
}

function counterparts(ranges: Range[], source: string, target: string): Range[] {
  if (ranges.length === 0) return [];
  const edits = diff(source, target, { timeout: 200 });
  const changes = edits.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: target.slice(fromB, toB) }));
  const set = ChangeSet.of(changes, source.length);
  return ranges.map(({ from }) => ({ from: set.mapPos(from), to: set.mapPos(from) }));
}

function lines(text: string, ranges: Range[], tone: Mark["tone"]): Mark[] {
  const document = Text.of(text.split("\n"));
  return ranges.flatMap(({ from, to }) => {
    const first = document.lineAt(from).number;
    return Array.from({ length: document.lineAt(to).number - first + 1 }, (_, at) => ({ line: first + at, tone }));
  });
}
