/** A match as it is stored, and as it goes into a link. */

import * as v from "valibot";

const Index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** What a turn does to one part of the position. All but `path` and `to` is only for show. */
const Act = v.object({
  path: v.array(Index),
  to: v.string(),
  name: v.optional(v.string()),
  order: v.optional(v.array(Index)),
  rises: v.optional(Index),
});

const Saved = v.object({
  version: v.literal(1),
  position: v.string(),
  /** The file whose definitions hold, and the prompt's entries after it. A preset has neither. */
  file: v.nullable(v.string()),
  entries: v.array(v.string()),
  misere: v.boolean(),
  first: v.picklist(["you", "kalmar"]),
  /** Yours, in a partizan game. Without it you are Left. */
  side: v.optional(v.picklist(["left", "right"])),
  turns: v.array(v.array(Act)),
});

export type Act = v.InferOutput<typeof Act>;
export type Saved = v.InferOutput<typeof Saved>;
export type Player = Saved["first"];
export type Side = NonNullable<Saved["side"]>;

export const SIDES = { left: "Left", right: "Right" };

export const opposite = (side: Side): Side => (side === "left" ? "right" : "left");

export const sideOf = ({ side = "left" }: Saved, player: Player): Side => (player === "you" ? side : opposite(side));

export const isSaved = (state: unknown): state is Saved => v.is(Saved, state);

/** Who makes the turn with this number, from 0. */
export function playerOf({ first }: Saved, turn: number): Player {
  return (turn % 2 === 0) === (first === "you") ? "you" : "kalmar";
}
