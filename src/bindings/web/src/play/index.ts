/** The Play tab: a match against the perfect opponent. */

import type { App, PlayRequest } from "../app";
import { button, fill, h } from "../dom";
import { Engine } from "../engine";
import { createProgress } from "../results/progress";
import { setUnfinished, unfinished } from "../workspace/unfinished";
import { drawList, PAGE } from "./list";
import { Match, THINKING } from "./match";
import { PRESETS } from "./presets";
import { Referee, type Setup } from "./referee";
import { isSaved, sideOf, type Saved, type Side } from "./saved";
import type { Spot } from "./stage";
import { drawHistory, drawNotice, drawSources, drawStatus, whyNoMoves } from "./status";
import { createTable } from "./table";
import { drawValues, Wanted } from "./values";
import "./play.css";

const FIRST: Saved = { version: 1, position: PRESETS[0].position, file: null, entries: [], misere: false, first: "you", turns: [] };

export function mount(root: HTMLElement, app: App): void {
  const engine = new Engine();
  let match: Match | undefined;
  /** What the match was set up with, to tell when the rules or limits have changed. */
  let basis = "";
  let [showsValues, isTurned, count] = [false, false, PAGE];
  let listed: Spot | undefined;
  let work: string | undefined;
  let wanted: Wanted | undefined;

  const position = h("input", { class: "mono grow", required: true, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  // A match in which the player has moved is not given up unasked.
  const onchange = () => match!.lastOwn < 0 && form.requestSubmit();
  const choice = (label: string, ...options: [string, string][]) =>
    h("select", { "aria-label": label, onchange }, options.map(([value, text]) => h("option", { value }, text)));
  const ending = choice("Play", ["normal", "Normal play"], ["misere", "Misère play"]);
  const first = choice("Who starts", ["you", "You start"], ["kalmar", "Kalmar starts"]);
  const yours = choice("Your side", ["left", "You are Left"], ["right", "You are Right"]);
  yours.hidden = true;
  const presets = PRESETS.map((preset) => button(preset.title, () => begin({ position: preset.position, file: null, entries: [] }), "small"));
  const onsubmit = (event: Event) => {
    event.preventDefault();
    const { file, entries, position: old } = match!.saved;
    begin(position.value === old ? { position: old, file, entries } : { position: position.value, file: app.workspace.current, entries: [] });
  };
  const form = h("form", { class: "row", onsubmit }, h("label", { class: "row grow position" }, "Position", position), ending, yours, first, h("button", null, "New match"));

  const table = createTable(changed);
  const progress = createProgress(() => {
    const own = match!;
    // A stopped hint or list is not taken up by a reload anyway.
    if (own.work === THINKING) setUnfinished("play", app.workspace.id, "move");
    else if (own.work === "Setting up" || own.toMove === "kalmar") setUnfinished("play", app.workspace.id, "setup");
    own.stop();
    own.draft?.clear();
    changed();
  });
  const [status, about] = [h("div", { class: "status grow", role: "status" }), h("p", { class: "muted grow" })];
  const [notice, values, history] = [h("div", { class: "stack notice-area" }), h("section", { class: "card stack", "aria-label": "Values" }), h("div", { class: "history" })];
  const list = h("div", { class: "stack", tabIndex: -1 });
  const spoken = h("p", { class: "visually-hidden", "aria-live": "polite" });
  const end = button("End turn", () => match!.play(match!.draft!.turn), "primary");
  const again = button("Play again", () => match!.rewind(0), "primary");
  const undo = button("Undo", () => isBegun() ? takeBack() : match!.rewind(match!.lastOwn));
  const hint = button("Hint", () => match!.hint());
  const toggle = button("Values", () => {
    showsValues = !showsValues;
    changed();
  });
  const turn = button("Turn round", () => {
    isTurned = !isTurned;
    changed();
  }, "quiet small");
  const moves = h("section", { class: "card stack", "aria-label": "Your moves" }, h("h3", null, "Your moves"), list);
  const arena = h("section", { class: "card arena" }, h("div", { class: "row head" }, status, h("div", { class: "row" }, end, again, undo, hint, toggle)), table.element, progress.element, notice, h("div", { class: "row" }, about, turn), spoken);
  const side = h("div", { class: "stack" }, values, moves, h("section", { class: "card stack", "aria-label": "Moves so far" }, h("h3", null, "Moves so far"), history));
  const page = h("div", { class: "page stack play" }, h("div", { class: "row presets", role: "group", "aria-label": "Games" }, presets), form, h("div", { class: "columns" }, arena, side));
  page.onkeydown = ({ key }) => void (key === "Escape" && isBegun() && takeBack());
  fill(root, page);

  const isBegun = () => Boolean(match?.isYours && (match.draft?.aim ?? match.draft?.chosen.size));

  function takeBack(): void {
    match!.draft!.clear();
    changed();
  }

  function setupOf({ file, entries, position }: Saved): Setup {
    const { workspace } = app;
    const sources: Setup["sources"] = file === null ? [] : [[file, workspace.text(file)]];
    // The position's own text may define things too, which a new worker must learn again.
    sources.push(...entries.map((entry): [string, string] => ["prompt", entry]), ["position", position]);
    return { files: file === null ? {} : workspace.texts(), limits: app.limits(), sources };
  }

  function begin(start: Pick<Saved, "position" | "file" | "entries"> & Partial<Saved>): void {
    const saved: Saved = { ...FIRST, misere: ending.value === "misere", first: first.value as Saved["first"], side: yours.value as Side, ...start, turns: [] };
    app.setState("play", saved);
    setUnfinished("play", app.workspace.id, null);
    open(saved);
  }

  function open(state: unknown): void {
    const saved = structuredClone(isSaved(state) ? state : FIRST);
    const setup = setupOf(saved);
    match?.stop();
    wanted?.cancel();
    basis = JSON.stringify(setup);
    [position.value, ending.value, first.value] = [saved.position, saved.misere ? "misere" : "normal", saved.first];
    yours.value = sideOf(saved, "you");
    const preset = PRESETS.find((own) => saved.file === null && own.position === saved.position);
    presets.forEach((own, at) => (own.ariaPressed = String(PRESETS[at] === preset)));
    fill(about, preset?.rules ?? drawSources(saved, () => begin({ position: saved.position, file: saved.file, entries: [] })));
    const referee = new Referee(engine, setup, saved.misere, (advance) => progress.update(advance));
    const save = (own: Saved) => {
      app.setState("play", own);
      setUnfinished("play", app.workspace.id, null);
    };
    match = new Match(saved, referee, { changed, save, halt: () => engine.stop() });
    const stopped = unfinished("play", app.workspace.id);
    if (!stopped) match.resume();
    else if (stopped === "move") match.replay();
    else changed();
  }

  function changed(): void {
    const own = match!;
    const { draft, isYours } = own;
    const focused = page.contains(document.activeElement) ? document.activeElement! : undefined;
    if (own.work !== work) {
      if ((work = own.work)) progress.start(work);
      else progress.finish();
    }
    if (isYours || own.winner) setUnfinished("play", app.workspace.id, null);
    if (listed !== draft?.focus) [listed, count] = [draft?.focus, PAGE];
    wanted?.cancel();
    wanted = showsValues && draft ? new Wanted(own) : undefined;

    page.ariaBusy = String(Boolean(work));
    table.show(own, isTurned);
    fill(status, drawStatus(own));
    fill(notice, drawNotice(own));
    fill(history, drawHistory(own));
    history.scrollTop = history.scrollHeight;
    const said = own.toMove === "you" && own.stage?.told.length ? `Kalmar played ${own.stage.told.join("; ")}` : "";
    if (spoken.textContent !== said) spoken.textContent = said;
    values.hidden = !wanted;
    fill(values, wanted && [h("h3", null, "Values"), drawValues(own, wanted)]);
    const more = () => {
      const shown = count;
      count *= 2;
      changed();
      list.querySelectorAll<HTMLElement>(".choices button")[shown]?.focus();
    };
    const idle = h("p", { class: "muted" }, whyNoMoves(own));
    fill(list, isYours && draft ? drawList(own, { count, more, preview: (move) => table.preview(move), wanted }) : idle);

    if (own.stage) yours.hidden = !own.isPartizan;
    turn.hidden = !draft?.stage.spots.some(({ brick }) => brick);
    end.hidden = !isYours || !draft?.chosen.size;
    end.disabled = !draft?.isWhole;
    again.hidden = !own.winner || own.saved.turns.length === 0;
    undo.disabled = !isBegun() && own.lastOwn < 0;
    hint.disabled = !isYours;
    toggle.ariaPressed = String(showsValues);
    // A control that has gone hands the focus to the list, where the next move is made.
    if (focused && (!focused.checkVisibility() || focused.matches(":disabled"))) {
      (focused.matches("select") ? (list.querySelector("select") ?? list) : list).focus({ preventScroll: true });
    }
    if (!work) void wanted?.fetch();
  }

  app.onState("play", () => {
    match?.stop();
    wanted?.cancel();
    match = undefined;
  });
  app.onShow("play", (argument) => {
    const request = argument as PlayRequest | undefined;
    if (request) begin({ ...request, file: app.workspace.current });
    else if (!match || JSON.stringify(setupOf(match.saved)) !== basis) open(app.state("play"));
  });
  // The limits can be raised, and files opened, while this tab is shown.
  app.workspace.onChange((change) => {
    if (change !== "project" && match && !root.hidden && JSON.stringify(setupOf(match.saved)) !== basis) open(match.saved);
  });
}
