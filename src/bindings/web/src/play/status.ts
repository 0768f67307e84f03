/** What is said about a match. */

import { button, h, type Child } from "../dom";
import { renderError } from "../results/error";
import type { Draft } from "./draft";
import type { Match } from "./match";
import { ruleOf } from "./piece";
import { playerOf, sideOf, SIDES, type Saved } from "./saved";

const NAMES = { you: "You", kalmar: "Kalmar" };
const VERDICTS = { N: "You can win:", P: "Every move loses against perfect play. Try:", D: "You can keep the draw:" };

/** A headline, and a line that says what to do. */
export function drawStatus(match: Match): Child {
  const [title, detail] = words(match);
  return [h("h2", { class: match.isBehind ? "" : `by-${match.winner ?? match.toMove}` }, title), h("p", { class: "muted" }, detail)];
}

function words(match: Match): [string, string] {
  const { winner, saved, draft, work } = match;
  const goal = `Whoever moves last ${saved.misere ? "loses" : "wins"}.`;
  if (winner) {
    const reason = saved.turns.length > 0 ? "No move is left." : "This position has no move.";
    const stuck = `${SIDES[sideOf(saved, match.toMove)]} has no move.`;
    return [winner === "you" ? "You win" : "Kalmar wins", `${match.isPartizan ? stuck : reason} ${goal}`];
  }
  if (match.isBehind) return [work ? "Setting up" : match.failure === undefined ? "The match is stopped" : "The match cannot go on", ""];
  if (match.toMove === "kalmar") return [work ? "Kalmar’s move" : "Kalmar has not moved", goal];
  if (work) return [work, goal];
  const kind = draft?.stage.position.compound;
  const repeated = match.isRepeated && "This position has come before, so play may go on for ever.";
  return [match.isPartizan ? `Your move, as ${SIDES[sideOf(saved, "you")]}` : "Your move", [draft && guidance(draft), !draft?.aim && !draft?.chosen.size && [kind && ruleOf(kind), repeated || goal]].flat().filter(Boolean).join(" ")];
}

/** What stands in place of the player's moves while there are none to make. */
export function whyNoMoves({ winner, work, isBehind, toMove }: Match): string {
  if (winner) return "The match is over.";
  if (!isBehind && toMove === "kalmar") return "Wait for your turn.";
  return work ? `${work}…` : "None until the match goes on.";
}

/** Where the position's names come from. The prompt's entries override the file, so they are shown, and can be dropped. */
export function drawSources({ file, entries }: Saved, drop: () => void): Child {
  if (file === null) return null;
  if (entries.length === 0) return `A name is looked up in ${file}, and then among the built-in ones.`;
  return [
    `This match goes by ${file} and, over it, these entries from the prompt: `,
    entries.map((entry) => h("code", { class: "prompt-entry" }, entry)),
    button("Use the file alone", drop, "small"),
  ];
}

function guidance(draft: Draft): string {
  const { aim, focus, chosen } = draft;
  if (aim) {
    const other = aim.spot.brick ? "a second line, to raise the middle" : "another marked place";
    if (aim.candidates.every(({ keys }) => keys[0].length === aim.keys.length)) return "Several moves change just this. Choose one from the list.";
    return aim.exact ? `Point there again for the move shown, or at ${other}.` : `Now point at ${other}.`;
  }
  if (chosen.size > 0) return draft.isWhole ? "Move in another piece too, or end your turn." : "Now move in the other pieces.";
  const first = focus && draft.gestures(focus)[0];
  if (!first) return "Choose a move from the list.";
  if (focus.brick) return "Point beside a line between studs, on the side that is to rise.";
  if (focus.piece.board) return "Point at a cell.";
  return first.keys[0][0].includes("|") ? "Point between two counters." : "Point at a counter.";
}

/** A hint, or what has gone wrong with a way on. */
export function drawNotice(match: Match): Child {
  const { advice, failure, stages } = match;
  if (advice && match.isYours) {
    const told = h("span", { class: "grow" }, VERDICTS[advice.outcome], " ", h("code", null, advice.told.join("; ")));
    return h("div", { class: "advice row" }, told, button("Play it", () => match.play(advice.turn), "small"));
  }
  const isStuck = !match.work && !match.winner && (match.isBehind || match.toMove === "kalmar" || match.draft?.stage !== match.stage);
  const isMidway = isStuck && failure !== undefined && match.isBehind && stages.length > 0;
  return [
    isMidway && h("p", null, `Move ${stages.length} of this match could not be replayed under the rules as they are now.`),
    failure !== undefined && renderError(failure),
    isStuck &&
      h(
        "div",
        { class: "row" },
        button(failure === undefined ? "Go on" : "Try again", () => match.resume(), "primary"),
        isMidway && button(`Play on from before move ${stages.length}`, () => match.rewind(stages.length - 1)),
      ),
  ];
}

export function drawHistory({ stages, saved }: Match): Child {
  if (stages.length < 2) return h("p", { class: "muted" }, "None yet.");
  const entries = stages.slice(1).map(({ told }, at) => {
    const player = playerOf(saved, at);
    return h("li", null, h("b", { class: `by-${player}` }, NAMES[player]), h("span", { class: "mono" }, told.map((own) => h("span", null, own))));
  });
  return h("ol", null, entries);
}
