/** The tab MLL-EGO: the levels or one's own puzzle, to play or to see solved. */

import type { App } from "../app";
import { button, fill, h } from "../dom";
import { renderError } from "../results/error";
import { renderField } from "./field";
import { Game } from "./game";
import { Puzzles } from "./puzzle";
import type { Level, Move } from "./puzzle";
import { levelsWon, recordWin, stateOf } from "./state";
import type { State } from "./state";
import { Walkthrough } from "./walkthrough";
import "./mllego.css";

const OWN = "Write a sequent of multiplicative linear logic, or bricks. The bricks can be won exactly when the sequent is provable.";
const CREDIT = "MLL-EGO is a puzzle by Olivier Laurent.";

export function mount(root: HTMLElement, app: App): void {
  const puzzles = new Puzzles(() => app.limits());
  fill(root, h("p", { class: "empty" }, "Fetching the bricks…"));
  puzzles.levels().then(
    (levels) => fill(root, createView(app, puzzles, levels)),
    (error) => fill(root, h("div", { class: "page" }, renderError(error, { actions: button("Try again", () => mount(root, app)) }))),
  );
}

function createView(app: App, puzzles: Puzzles, levels: Level[]): HTMLElement {
  let state = stateOf(app.state("mllego"), levels.length);
  let shown: Game | Walkthrough | undefined;
  const [title, lesson, field, stage] = [h("h2", { tabIndex: -1 }), h("p", { class: "mll-lesson" }), h("div"), h("div")];
  const goTo = (level: number) => level !== state.level && open({ level, moves: [], showsSolution: false });
  const chips = levels.map((_, at) => button(at + 1, () => goTo(at + 1)));
  const ownChip = button("Your own", () => goTo(0));
  const modes = ["Play", "Solution"].map((label, at) => button(label, () => open({ showsSolution: at === 1 })));

  function save(change: Partial<State>): void {
    state = { ...state, ...change };
    app.setState("mllego", state);
  }

  function open(change: Partial<State>): void {
    save(change);
    render();
  }

  function onMoves(moves: Move[], isWon: boolean): void {
    save(state.level ? { moves } : { own: { ...state.own, moves } });
    if (isWon && state.level) recordWin(state.level);
    markLevels();
  }

  function onNext(): void {
    goTo(state.level + 1);
    title.focus();
  }

  async function onBuild(text: string): Promise<void> {
    await puzzles.position(text, []);
    open({ own: { ...state.own, text, moves: text === state.own.text ? state.own.moves : [] } });
  }

  function markLevels(): void {
    const won = levelsWon();
    chips.forEach((chip, at) => {
      chip.ariaPressed = String(state.level === at + 1);
      chip.ariaLabel = chip.title = `Level ${at + 1}: ${levels[at].title}${won.has(at + 1) ? " (won)" : ""}`;
      chip.classList.toggle("is-won", won.has(at + 1));
    });
    ownChip.ariaPressed = String(state.level === 0);
  }

  function render(): void {
    const level = levels[state.level - 1];
    const { text, moves } = level ? { text: level.model, moves: state.moves } : state.own;
    title.textContent = level ? `Level ${state.level}: ${level.title}` : "Your own puzzle";
    lesson.textContent = level?.text ?? OWN;
    field.hidden = level !== undefined;
    modes.forEach((mode, at) => (mode.ariaPressed = String(state.showsSolution === (at === 1))));
    markLevels();
    shown?.close();
    puzzles.abandon();
    const hasNext = level && state.level < levels.length;
    shown = state.showsSolution ? new Walkthrough(puzzles, text) : new Game(puzzles, { text, moves, onMoves, onNext: hasNext ? onNext : undefined });
    fill(stage, shown.element);
  }

  function load(stored: unknown): void {
    state = stateOf(stored, levels.length);
    fill(field, renderField({ draft: state.own.draft, onDraft: (draft) => save({ own: { ...state.own, draft } }), onBuild }));
    render();
  }

  app.onState("mllego", load);
  load(state);
  const heading = h("div", { class: "row" }, h("div", { class: "grow" }, title), h("div", { class: "mll-modes" }, modes));
  return h(
    "div",
    { class: "page stack mll" },
    h("nav", { class: "mll-levels", "aria-label": "Levels" }, h("span", { class: "label" }, "Level"), chips, ownChip),
    h("div", { class: "card stack" }, heading, lesson, field, puzzles.progress.element, stage),
    h("p", { class: "muted" }, CREDIT),
  );
}
