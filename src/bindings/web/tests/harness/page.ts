/** The engine without the playground, for its tests and its benchmark. */

import { Engine, EngineError, type Failure, type Files, type Limits } from "../../src/engine";
import * as language from "../../src/engine/language";
import { whole } from "../../src/engine/module";

const LIMITS: Limits = { seconds: 100, bytes: 512 << 20 };
const runner = new language.Runner();

/** What the command would print of a run, as far as its first error. */
async function transcribe(start: (onEvent: (event: language.RunEvent) => void) => Promise<void>) {
  const answers: language.Answer[] = [];
  const remarks: string[] = [];
  let stop: Failure | undefined;
  let failedChecks = 0;
  const began = performance.now();
  await start((event) => {
    if (stop) return;
    if (event.kind === "answer") answers.push(event);
    if (event.kind === "remark") remarks.push(event.text);
    if (event.kind === "failure") remarks.push(event.failure.text);
    if (event.kind === "ending") {
      stop = event.failure ?? undefined;
      failedChecks += Number(event.ending === "failed");
    }
  }).catch(({ message, cause, problems, text }: EngineError) => (stop ??= { message, cause, problems, text }));
  const seconds = (performance.now() - began) / 1000;
  const texts = await Promise.all(answers.map((answer) => answer.render("Text")));
  return { out: texts.map((text) => new TextDecoder().decode(text)).join(""), remarks, stop, failedChecks, seconds };
}

const harness = {
  Engine,
  EngineError,
  language,
  runner,
  LIMITS,
  whole,
  run: (name: string, source: string, files: Files = {}, limits = LIMITS) =>
    transcribe((onEvent) => runner.run(name, source, files, limits, onEvent)),
  enter: (source: string, limits = LIMITS) => transcribe((onEvent) => runner.enter(source, {}, limits, onEvent)),
};

Object.assign(globalThis, { harness });
export type Harness = typeof harness;
