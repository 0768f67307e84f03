import { h } from "../dom";
import { reveal } from "./bricks";
import type { Rule } from "./puzzle";

/** Of all the sequents of a tree that is drawn. */
const MOST_LETTERS = 200_000;

export interface ProofTree {
  element: HTMLElement;
  /** Marks the rules of a step, or the axioms if the game is over. */
  mark(step: number, isOver: boolean): void;
}

/** The tree is one flat grid, however deep it is: a column for each leaf, and a row for each depth. */
export function renderProof(rules: Rule[], onStep: (step: number) => void): ProofTree {
  const element = h("div", { class: "mll-proof", role: "group", tabIndex: 0, "aria-label": "Proof" });
  if (rules.reduce((sum, rule) => sum + rule.conclusion.length, 0) > MOST_LETTERS) {
    element.append(h("p", { class: "empty" }, "This proof is too large to draw. It can be downloaded below."));
    return { element, mark: () => undefined };
  }
  const places = layOut(rules);
  const height = Math.max(...places.map(({ depth }) => depth)) + 1;
  const cells = rules.map(({ conclusion, name, steps: [step] }, at) => {
    const { depth, from, to } = places[at];
    const style = `grid-area: ${height - depth} / ${from + 1} / auto / ${to + 1}`;
    const parts = [h("span", { class: "mll-sequent" }, conclusion), h("span", { class: "mll-name" }, name)];
    if (step === undefined) return h("div", { class: "mll-rule", style }, parts);
    return h("button", { class: "mll-rule", style, tabIndex: -1, title: `Step ${step + 1}`, onclick: () => onStep(step) }, parts);
  });
  element.append(h("div", { class: "mll-tree" }, cells));
  return {
    element,
    mark(step, isOver) {
      rules.forEach(({ steps, name }, at) => {
        cells[at].ariaCurrent = (isOver ? name === "ax" : steps.includes(step)) ? "step" : null;
      });
      reveal(element, element.querySelector("[aria-current]") ? "[aria-current] > .mll-sequent" : ".mll-sequent");
    },
  };
}

/** Each rule's depth, and the leaves above it. */
function layOut(rules: Rule[]): { depth: number; from: number; to: number }[] {
  const open: { place: { to: number }; missing: number }[] = [];
  let leaves = 0;
  return rules.map(({ premises }) => {
    const place = { depth: open.length, from: leaves, to: leaves };
    open.push({ place, missing: premises });
    if (premises === 0) leaves++;
    while (open.at(-1)?.missing === 0) {
      open.pop()!.place.to = leaves;
      if (open.length > 0) open.at(-1)!.missing--;
    }
    return place;
  });
}
