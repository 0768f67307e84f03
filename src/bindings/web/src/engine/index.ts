export { Engine, EngineError } from "./client";
export type { Cause, Failure, Files, Limits, Place, Problem, Progress, Range } from "./protocol";
