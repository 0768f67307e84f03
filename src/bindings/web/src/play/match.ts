/** A match in progress. All of it follows from `saved`, so work can be stopped anywhere and taken up again. */

import { isCutUp, measuresOf } from "./bricks";
import { actOf, bare, Draft } from "./draft";
import { leaves, partAt, type Gesture, type Piece } from "./piece";
import type { Outcome, Referee } from "./referee";
import { playerOf, sideOf, type Act, type Player, type Saved } from "./saved";
import { advance, opening, tell, type Spot, type Stage } from "./stage";

/** A perfect turn. `shown` has those of its moves that can be drawn. */
export interface Advice {
  turn: Act[];
  outcome: Outcome;
  told: string[];
  shown: Map<Spot, Gesture>;
}

export interface Host {
  changed(): void;
  save(saved: Saved): void;
  /** Ends whatever the engine is doing. */
  halt(): void;
}

/** Waits for a step of some work, and throws if that work has been called off meanwhile. */
type Wait = <Result>(step: Promise<Result>) => Promise<Result>;

/** The moves of so many different pieces are fetched at once, and those of others when they are chosen. */
const MOST_FETCHED = 100;
/** For so many milliseconds the opponent shows its move before it makes it. */
const FLOURISH = 550;

export const THINKING = "Kalmar is thinking";

export class Match {
  /** The start, and the stage after each turn that has been replayed. */
  readonly stages: Stage[] = [];
  draft: Draft | undefined;
  /** What is being worked on. */
  work: string | undefined;
  failure: unknown;
  /** A hint, or the move that the opponent is about to make. */
  advice: Advice | undefined;
  #task = new AbortController();

  constructor(
    readonly saved: Saved,
    readonly referee: Referee,
    private readonly host: Host,
  ) {}

  get stage(): Stage | undefined {
    return this.stages.at(-1);
  }

  /** Whether stored turns remain that have not been replayed. */
  get isBehind(): boolean {
    return this.stages.length <= this.saved.turns.length;
  }

  get toMove(): Player {
    return playerOf(this.saved, this.saved.turns.length);
  }

  get winner(): Player | undefined {
    if (this.isBehind || !this.stage?.position.hasEnded) return undefined;
    return playerOf(this.saved, this.saved.turns.length + (this.saved.misere ? 0 : 1));
  }

  /** Whether the sides have mattered so far. */
  get isPartizan(): boolean {
    return this.stages.some(({ position }) => position.isPartizan);
  }

  get isYours(): boolean {
    return !this.work && !this.isBehind && !this.winner && this.toMove === "you";
  }

  /** Whether the position has come before with the same player to move. */
  get isRepeated(): boolean {
    const last = this.stages.length - 1;
    return this.stages.some(({ position }, at) => at < last && (last - at) % 2 === 0 && position.source === this.stage!.position.source);
  }

  /** How many turns stay if the player's last is taken back; -1 if there is none. */
  get lastOwn(): number {
    return this.saved.turns.findLastIndex((_, at) => playerOf(this.saved, at) === "you");
  }

  /** Replays what is stored, and lets the opponent move if it is its turn. */
  resume(): void {
    this.#run("Setting up", (wait) => this.#goOn(wait));
  }

  /** Replays what is stored, and no more. */
  replay(): void {
    this.#run("Setting up", (wait) => this.#catchUp(wait));
  }

  /** Keeps just so many turns. */
  rewind(count: number): void {
    this.saved.turns.splice(count);
    this.stages.splice(count + 1);
    this.host.save(this.saved);
    this.resume();
  }

  play(turn: Act[]): void {
    this.#run("Moving", async (wait) => {
      await this.#make(turn, wait).catch((error: unknown) => {
        this.draft?.clear();
        throw error;
      });
      await this.#goOn(wait);
    });
  }

  /** Adds a move to the turn, and ends the turn if nothing more can be added. */
  choose(spot: Spot, gesture: Gesture): void {
    const draft = this.draft!;
    draft.choose(spot, gesture);
    this.advice = undefined;
    if (draft.open.length === 0) this.play(draft.turn);
    else this.select(draft.focus!);
  }

  /** A move that is given by the source of what the piece becomes. */
  type(spot: Spot, source: string): void {
    this.#run("Reading the move", async (wait) => {
      const to = await wait(this.referee.look(spot.piece.source, this.stage!.mover, [{ path: [], to: source }]));
      return () => this.choose(spot, bare({ name: "", variables: [], to }));
    });
  }

  select(spot: Spot): void {
    this.draft!.focus = spot;
    const { mover } = this.draft!.stage;
    if (this.referee.knownMoves(spot.piece, mover)) this.host.changed();
    else this.#run("Listing the moves", async (wait) => void (await wait(this.referee.moves(spot.piece, mover))));
  }

  hint(): void {
    this.draft?.clear();
    this.#run("Looking for a move", async (wait) => void (this.advice = await this.#advise(wait)));
  }

  /** Calls off the work under way. */
  stop(): void {
    this.#task.abort();
    if (this.work) this.host.halt();
    this.work = this.advice = undefined;
  }

  /** The task may give something to do once the work is over. */
  #run(work: string, task: (wait: Wait) => Promise<void | (() => void)>): void {
    this.stop();
    const { signal } = (this.#task = new AbortController());
    const wait: Wait = (step) => step.finally(() => signal.throwIfAborted());
    [this.work, this.failure] = [work, undefined];
    const finish = (failure: unknown, next?: void | (() => void)) => {
      if (signal.aborted) return;
      [this.work, this.failure] = [undefined, failure];
      (next ?? (() => this.host.changed()))();
    };
    task(wait).then((next) => finish(undefined, next), finish);
    this.host.changed();
  }

  async #catchUp(wait: Wait): Promise<void> {
    if (!this.stage) this.stages.push(await this.#open(wait));
    while (this.isBehind) this.stages.push(await this.#after(this.saved.turns[this.stages.length - 1], wait));
    await this.#lay(wait);
  }

  async #goOn(wait: Wait): Promise<void> {
    await this.#catchUp(wait);
    if (this.winner || this.toMove === "you") return;
    this.work = THINKING;
    this.host.changed();
    const advice = (this.advice = await this.#advise(wait));
    this.host.changed();
    await wait(new Promise((resolve) => setTimeout(resolve, FLOURISH)));
    this.advice = undefined;
    await this.#make(advice.turn, wait);
    await this.#lay(wait);
  }

  async #open(wait: Wait): Promise<Stage> {
    const mover = sideOf(this.saved, this.saved.first);
    const position = await wait(this.referee.look(this.saved.position, mover));
    const brickRules = new Set<string | null>();
    for (const [ruleset, pieces] of Map.groupBy(leaves(position).filter(measuresOf), (piece) => piece.ruleset)) {
      const piece = pieces.findLast(({ hasEnded }) => !hasEnded);
      if (piece && isCutUp(piece, (await wait(this.referee.moves(piece, mover))).moves)) brickRules.add(ruleset);
    }
    return opening(position, mover, brickRules);
  }

  async #after(turn: Act[], wait: Wait): Promise<Stage> {
    const stage = this.stage!;
    const position = await wait(this.referee.look(stage.position.source, stage.mover, turn));
    const targets = await wait(Promise.all(turn.map(({ to }) => this.referee.look(to, stage.mover))));
    return advance(stage, turn, targets, position, playerOf(this.saved, this.stages.length - 1));
  }

  async #make(turn: Act[], wait: Wait): Promise<void> {
    this.stages.push(await this.#after(turn, wait));
    this.saved.turns.push(turn);
    this.host.save(this.saved);
  }

  /** Fetches the moves of the present stage. It is shown even if that fails. */
  async #lay(wait: Wait): Promise<void> {
    const draft = new Draft(this.stage!, this.referee);
    const pieces = new Map<string, Piece>(draft.live.map(({ piece }) => [piece.source, piece]));
    try {
      for (const piece of [...pieces.values()].slice(0, MOST_FETCHED)) await wait(this.referee.moves(piece, draft.stage.mover));
    } finally {
      if (draft.stage === this.stage) this.draft = draft;
    }
  }

  async #advise(wait: Wait): Promise<Advice> {
    const { stage } = this.draft!;
    const { turn, outcome } = await wait(this.referee.advice(stage.position.source, stage.mover));
    const advice: Advice = { turn: [], outcome, told: [], shown: new Map() };
    for (const plain of turn) {
      const spot = stage.spots.find(({ path }) => path.join() === plain.path.join());
      const gesture = spot && this.draft!.listed(spot).find(({ move }) => move.to.source === plain.to);
      const act = gesture ? actOf(spot, gesture) : plain;
      const to = gesture?.move.to ?? (await wait(this.referee.look(act.to, stage.mover)));
      if (gesture) advice.shown.set(spot, gesture);
      advice.turn.push(act);
      advice.told.push(tell(partAt(stage.position, act.path), to, act, Boolean(spot?.brick)));
    }
    return advice;
  }
}
