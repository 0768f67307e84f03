/** The solution, step by step, beside its proof. */

import { button, download, fill, h, messageOf } from "../dom";
import type { Child } from "../dom";
import { notify } from "../notices";
import { renderError } from "../results/error";
import { highlight, rearrange, renderModel, renderPackage, reveal } from "./bricks";
import { renderProof } from "./proof";
import { isStopped, sentence } from "./puzzle";
import type { Puzzles, Solution } from "./puzzle";

const PACE_MS = 1400;
/** A proof with a longer sequent, or more axioms, goes under the bricks, where it has the whole width. */
const MOST_BESIDE = { letters: 50, axioms: 4 };
const FORMATS = [
  { format: "bricks", label: "Bricks (SVG)", name: "bricks.svg" },
  { format: "moves", label: "Solution (text)", name: "solution.txt" },
  { format: "json", label: "Solution (JSON)", name: "solution.json" },
  { format: "proof", label: "Proof (text)", name: "proof.txt", needsWin: true },
  { format: "latex", label: "Proof (LaTeX)", name: "proof.tex", needsWin: true },
  { format: "net-svg", label: "Proof net (SVG)", name: "net.svg", needsWin: true },
  { format: "net-tikz", label: "Proof net (TikZ)", name: "net.tikz", needsWin: true },
];

export class Walkthrough {
  readonly element = h("div", { class: "stack" });
  #isOneSided = false;
  #step = 0;
  #timer: number | undefined;

  constructor(
    private readonly puzzles: Puzzles,
    private readonly text: string,
  ) {
    void this.#solve();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  async #solve(): Promise<void> {
    this.close();
    try {
      const solution = await this.puzzles.solve(this.text, this.#isOneSided);
      const hadFocus = this.element.contains(document.activeElement);
      if (solution.steps.length > 0) this.#walk(solution);
      else await this.#verdict(solution);
      if (hadFocus) this.element.querySelector<HTMLElement>("[type=checkbox]")?.focus();
    } catch (error) {
      const again = button("Try again", () => this.#solve());
      const unknown = h("p", { class: "mll-status warn", role: "status" }, "It is not known whether this puzzle can be won.");
      fill(this.element, unknown, renderError(error, { textOf: () => this.text, actions: again }));
    }
  }

  /** For a puzzle that is lost, or too large to step through. */
  async #verdict({ reason }: Solution): Promise<void> {
    const { packages, refusal } = await this.puzzles.position(this.text, []);
    const words = reason === null ? [h("strong", null, "This puzzle can be won"), `. ${refusal ?? ""}`] : [h("strong", null, "This puzzle cannot be won"), `: ${reason}.`];
    const bricks = packages.map((own, at) => renderPackage(own, at, own.models.map((model) => renderModel(model))));
    fill(
      this.element,
      h("p", { class: `mll-status ${reason === null ? "good" : "bad"}`, role: "status" }, h("span", null, words)),
      !refusal && h("div", { class: "mll-table", tabIndex: 0 }, bricks),
      this.#downloads(reason === null),
    );
  }

  #walk({ steps, rules }: Solution): void {
    const table = h("div", { class: "mll-table", role: "group", tabIndex: 0, "aria-label": "Bricks" });
    const caption = h("div", { class: "mll-status hint", role: "status" });
    const seek = (step: number) => (pause(), go(step));
    const proof = renderProof(rules, seek);
    const slider = h("input", { type: "range", class: "grow", max: `${steps.length}`, "aria-label": "Step", oninput: () => seek(slider.valueAsNumber) });
    const pause = () => {
      this.close();
      play.textContent = "Play through";
    };
    const play = button("Play through", () => {
      if (this.#timer !== undefined) return pause();
      play.textContent = "Pause";
      this.#timer = window.setInterval(() => go(this.#step + 1), PACE_MS);
      go(this.#step === steps.length ? 0 : this.#step + 1);
    }, "primary mll-play");

    const go = (wanted: number) => {
      const step = (this.#step = Math.max(0, Math.min(wanted, steps.length)));
      const [present, isOver] = [steps[step], step === steps.length];
      if (isOver) pause();
      slider.value = `${step}`;
      proof.mark(step, isOver);
      const names = rules.filter((rule) => rule.steps.includes(step)).map((rule) => rule.name);
      const gloss = present?.move.move === "break" ? "between two formulas, so no rule" : "one inner model, so no rule";
      caption.className = `mll-status ${isOver ? "good" : "hint"}`;
      if (!present) fill(caption, h("span", null, h("strong", null, "Won. "), "Each pair that is left is an axiom of the proof."));
      else {
        const words = h("span", { class: "grow" }, h("strong", null, `Step ${step + 1} of ${steps.length}. `), sentence(present.words));
        fill(caption, words, h("span", { class: "muted" }, names[0] ? `rule ${names[0]}${names.length > 1 ? `, ${names.length} times` : ""}` : gloss));
      }
      void draw();
    };

    // One position is asked for at a time, so that a slider in motion builds no backlog.
    let isDrawing = false;
    const draw = async () => {
      if (isDrawing) return;
      isDrawing = true;
      const step = this.#step;
      try {
        const { packages, isWon } = await this.puzzles.position(this.text, steps.slice(0, step).map(({ move }) => move));
        const models = packages.map((own) => own.models.map((model) => renderModel(model, highlight(model, steps[step]?.move))));
        rearrange(table, packages.map((own, at) => renderPackage(own, at, models[at])));
        table.classList.toggle("is-won", isWon);
        reveal(table, ".mll-mark");
      } catch (error) {
        fill(table, renderError(error));
      }
      isDrawing = false;
      if (step !== this.#step) void draw();
    };

    const onchange = () => {
      this.#isOneSided = !this.#isOneSided;
      void this.#solve();
    };
    const hasSides = this.#isOneSided || rules.some(({ name }) => /[LR]$/.test(name));
    const sides = hasSides && h("label", { class: "row" }, h("input", { type: "checkbox", checked: this.#isOneSided, onchange }), "One-sided");
    const isWide = rules[0].conclusion.length > MOST_BESIDE.letters || rules.filter(({ premises }) => premises === 0).length > MOST_BESIDE.axioms;
    const [back, forward] = [button("Back", () => seek(this.#step - 1)), button("Forward", () => seek(this.#step + 1))];
    fill(
      this.element,
      h("div", { class: "row mll-stepper" }, back, forward, play, slider, sides),
      caption,
      h("div", { class: `mll-beside ${isWide ? "is-wide" : ""}` }, table, proof.element),
      this.#downloads(true),
    );
    go(this.#step);
  }

  #downloads(isWinnable: boolean): Child {
    const save = async (format: string, name: string) => {
      try {
        download(name, await this.puzzles.export(this.text, this.#isOneSided, format));
      } catch (error) {
        if (!isStopped(error)) notify(sentence(messageOf(error)), { isWarning: true });
      }
    };
    const formats = FORMATS.filter(({ needsWin }) => isWinnable || !needsWin);
    const buttons = formats.map(({ format, label, name }) => button(label, () => save(format, name), "quiet small"));
    return h("div", { class: "row mll-downloads", role: "group", "aria-label": "Downloads" }, h("span", { class: "label" }, "Download"), buttons);
  }
}
