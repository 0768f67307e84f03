import type { Limits, TabName } from "./workspace/project";
import type { Workspace } from "./workspace/workspace";

export type { Limits, TabName };

/** What Explore passes to `showTab("play", ...)`: a position, as source that follows the open file and these entries of the prompt. */
export interface PlayRequest {
  position: string;
  entries: string[];
  misere: boolean;
  side?: "left" | "right";
}

/** What the shell gives to each tab's `mount`. */
export interface App {
  /** The open project: `files`, `current`, `text(name?)`, `texts()` for the engine, `add(name, content)` and `onChange(listener)`. */
  readonly workspace: Workspace;
  limits(): Limits;
  showTab(name: TabName, argument?: unknown): void;
  /** Each time that the view is shown, the first time just after its `mount`, with the argument of `showTab`. */
  onShow(view: TabName, listener: (argument: unknown) => void): void;
  /** `undefined` at first. It may come from a stranger's link, so the view must validate it. */
  state(view: TabName): unknown;
  /** Small JSON, which is stored with the project, and goes into a link that is made while the view is shown. */
  setState(view: TabName, value: unknown): void;
  /** Another project has been opened, by a link or otherwise. The old state is safe in the old project. */
  onState(view: TabName, listener: (state: unknown) => void): void;
}
