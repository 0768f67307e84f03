/** Times games of `tests/bench` in Chromium and by the command on one thread, in turns. Arguments name other games. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import config from "../playwright.config";
import { native, REPOSITORY, serveHarness } from "../tests/harness";

const ROUNDS = 5;
const games = process.argv.length > 2 ? process.argv.slice(2) : ["wythoff", "grundys", "cram"];
const folder = join(REPOSITORY, "tests/bench");
const kalmar = native("release");
const server = await serveHarness();
const browser = await chromium.launch(config.use?.launchOptions);

try {
  const rows: Record<string, object> = {};
  for (const game of games) {
    const source = readFileSync(join(folder, `${game}.kal`), "utf8");
    const page = await browser.newPage();
    await page.goto(server.url);
    // As in the playground, something has run before. The browser has yet to optimise the game's code.
    await page.evaluate(() => harness.whole.load().then(() => harness.run("start.kal", "nim(1)")));
    const [natively, inBrowser]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const began = performance.now();
      const { stdout } = kalmar(folder, `${game}.kal`);
      natively.push((performance.now() - began) / 1000);
      const { out, seconds } = await page.evaluate((source) => harness.run("bench.kal", source), source);
      if (!out || out !== stdout) throw new Error(`${game} gives ${out} in the browser, and ${stdout} natively`);
      inBrowser.push(seconds);
    }
    await page.close();
    const [baseline, best, first] = [Math.min(...natively), Math.min(...inBrowser), inBrowser[0]];
    const figures = { "native, s": baseline, "browser, s": best, ratio: best / baseline, "first run": first / baseline };
    rows[game] = Object.fromEntries(Object.entries(figures).map(([name, own]) => [name, Number(own.toPrecision(2))]));
  }
  console.table(rows);
} finally {
  await browser.close();
  await server.close();
}
