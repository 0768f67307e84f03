import type { Files } from "../engine";
import { notify } from "../notices";
import { DEFAULT_LIMITS, isSource, MOST_FILES, projectOf, textOf, toJson, unusedName, withNewlines } from "./project";
import type { Content, Limits, Project, TabName } from "./project";
import { isStorable, newId, recall, remember, Shelf } from "./shelf";
import type { Kept } from "./shelf";

/** What has changed: the whole project, which files there are or which is open, one file's text, or anything else. */
export type Change = "project" | "files" | "text" | "settings";

const OPEN = "kalmar:open";
/** A page that closes in good order removes it. */
const ALIVE = "kalmar:alive";

/** The open project. Each change is stored at once. */
export class Workspace {
  readonly shelf = new Shelf();
  private project: Kept;
  private readonly listeners: ((change: Change) => void)[] = [];
  private hasWarned = false;

  /** Goes on with this browser tab's project, or else the latest, or else `first`. */
  constructor(first: Project) {
    const resumed = (id?: string | null) => (id ? this.shelf.take(id) : undefined);
    const own = resumed(recall(OPEN, "sessionStorage"));
    this.project = own ?? resumed(this.shelf.list()[0]?.id) ?? kept(first, true);
    // What a tab shows may have hung the last page, and Explore does not repeat a run that never ended.
    if (!own || recall(ALIVE, "sessionStorage")) this.project.tab = "explore";
    remember(OPEN, this.id, "sessionStorage");
    remember(ALIVE, "yes", "sessionStorage");
    addEventListener("pagehide", () => remember(ALIVE, null, "sessionStorage"));
  }

  get id(): string {
    return this.project.id;
  }

  get title(): string {
    return this.project.title;
  }

  get files(): ReadonlyMap<string, Content> {
    return this.project.files;
  }

  /** The name of the open file. */
  get current(): string {
    return this.project.current;
  }

  get tab(): TabName {
    return this.project.tab;
  }

  get limits(): Limits {
    return this.project.limits;
  }

  /** Empty if there is no such file, or it is not text. */
  text(name = this.current): string {
    return withNewlines(textOf(this.files.get(name) ?? "") ?? "");
  }

  /** The files as the engine takes them. */
  texts(): Files {
    return textsOf([...this.files]);
  }

  /** Those that a `use` may mean. The analysis gets them at each keystroke, so large data is left out. */
  sources(): Files {
    return textsOf([...this.files].filter(([name, content]) => isSource(name) || content.length < 100_000));
  }

  state(view: TabName): unknown {
    return this.project.states[view];
  }

  onChange(listener: (change: Change) => void): void {
    this.listeners.push(listener);
  }

  /** Replaces a file's text, as an edit does. */
  write(name: string, text: string): void {
    this.project.files.set(name, text);
    this.edited("text");
  }

  /** Adds a file, under another name if that one is taken, and gives the name. */
  add(name: string, content: Content): string {
    if (this.files.size >= MOST_FILES) throw new Error(`A project has at most ${MOST_FILES} files.`);
    const unused = unusedName(name, (own) => this.files.has(own));
    this.project.files.set(unused, content);
    this.edited("files");
    return unused;
  }

  rename(name: string, to: string): void {
    if (to !== name && this.files.has(to)) throw new Error("Another file has that name.");
    this.project.files = new Map([...this.files].map(([own, content]) => [own === name ? to : own, content]));
    if (this.current === name) this.project.current = to;
    this.edited("files");
  }

  remove(name: string): void {
    const { files } = this.project;
    files.delete(name);
    if (files.size === 0) files.set("main.kal", "");
    if (!files.has(this.current)) this.project.current = [...files.keys()][0]!;
    this.edited("files");
  }

  select(name: string): void {
    this.project.current = name;
    this.changed("files");
  }

  setState(view: TabName, state: unknown): void {
    // A copy, since a view may go on to change its own.
    const text = JSON.stringify(state ?? null);
    if (text === JSON.stringify(this.state(view) ?? null)) return;
    this.project.states[view] = JSON.parse(text);
    this.edited("settings");
  }

  set(settings: Partial<Pick<Kept, "tab" | "limits" | "title">>): void {
    Object.assign(this.project, settings);
    if (settings.title) this.project.isExample = false;
    this.changed("settings");
  }

  /** Opens a project beside the others, under the default limits. One that is here already is not added again. */
  open(project: Project, isExample = false): void {
    const content = (own: Project) => JSON.stringify([toJson(own).files, own.states[project.tab]]);
    const [wanted, others] = [content(project), this.shelf.list()];
    const same = others.find((own) => own.title === project.title && content(own) === wanted);
    const title = unusedName(project.title, (own) => others.some((other) => other.title === own && !other.isExample));
    // The puzzle has nothing to do with the files, so it comes along.
    const states = { mllego: this.state("mllego"), ...project.states };
    const next = (same && this.shelf.take(same.id)) ?? kept({ ...project, title, states }, isExample);
    this.enter({ ...next, current: project.current, tab: project.tab, limits: DEFAULT_LIMITS });
  }

  resume(id: string): void {
    const project = id === this.id ? undefined : this.shelf.take(id);
    if (project) this.enter(project);
  }

  /** Deletes a project, and opens another if it was the open one. */
  discard(id: string): void {
    this.shelf.remove(id);
    if (id !== this.id) return;
    const latest = this.shelf.list()[0];
    this.enter((latest && this.shelf.take(latest.id)) ?? kept(blank(), true));
  }

  /** Takes over what another browser tab has made of this project, unless there is work here that is not stored. */
  refresh(): void {
    if (!this.shelf.isStored(this.id) || !this.shelf.isChangedElsewhere(this.id)) return;
    const theirs = this.shelf.list().some(({ id }) => id === this.id) && this.shelf.take(this.id);
    if (!theirs) return;
    const isSame = work(theirs) === work(this.project);
    // What was too large to store is still here.
    const large = [...this.files].filter(([name, content]) => !isStorable(content) && !theirs.files.has(name));
    this.project = isSame ? this.project : { ...theirs, files: new Map([...theirs.files, ...large]), tab: this.tab };
    if (!isSame) this.announce("project");
  }

  private enter(project: Kept): void {
    if (this.project.isExample && !this.shelf.isChangedElsewhere(this.id)) this.shelf.remove(this.id);
    this.project = project;
    this.changed("project");
  }

  private edited(change: Change): void {
    this.project.isExample = false;
    this.changed(change);
  }

  private changed(change: Change): void {
    this.project.changed = Date.now();
    this.shelf.put(this.project);
    remember(OPEN, this.id, "sessionStorage");
    const isAtRisk = !this.shelf.isStored(this.id) && !this.project.isExample;
    if (isAtRisk && !this.hasWarned) {
      notify(
        "This browser's storage is full or switched off, so your work will not survive a reload. Save your files, or share a link.",
        {
          isWarning: true,
          isLasting: true,
        },
      );
    }
    this.hasWarned = isAtRisk;
    this.announce(change);
  }

  private announce(change: Change): void {
    for (const listener of this.listeners) listener(change);
  }
}

export function blank(): Project {
  return projectOf("Untitled", "main.kal", "");
}

function textsOf(files: [string, Content][]): Files {
  const texts = files.map(([name, content]) => [name, textOf(content)]);
  return Object.fromEntries(texts.filter(([, text]) => text !== undefined)) as Files;
}

function work(project: Kept): string {
  return JSON.stringify([project.title, project.limits, toJson(project).files, project.states]);
}

function kept(project: Project, isExample: boolean): Kept {
  return { ...project, id: newId(), limits: DEFAULT_LIMITS, changed: Date.now(), isExample };
}
