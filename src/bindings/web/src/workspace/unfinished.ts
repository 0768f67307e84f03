/** Work that was stopped, or that may have taken the page with it. The next visit does not start it unasked. */

import type { TabName } from "./project";
import { recall, remember } from "./shelf";

const keyOf = (view: TabName, project: string) => `kalmar:unfinished:${view}:${project}`;

export const unfinished = (view: TabName, project: string) => recall(keyOf(view, project));

/** `work` is the view's own word for it, or `null` when there is none. */
export const setUnfinished = (view: TabName, project: string, work: string | null) => remember(keyOf(view, project), work);
