import { expect, test } from "@playwright/test";
import config from "../playwright.config";
import { serveHarness } from "./harness";

// As on a phone, the browser gives out long before the limit: at 128 MiB.
test.use({ launchOptions: { ...config.use.launchOptions, args: ["--js-flags=--wasm-max-mem-pages=2048"] } });

test("a browser that runs out of memory says so, and keeps the definitions", async ({ page }) => {
  const server = await serveHarness();
  await page.goto(server.url);
  const [{ stop }, { out }] = await page.evaluate(async () => [
    await harness.run("main.kal", "game up(n) { move self(n + 1) }\nlet n = 3\ngrundy(up(0))"),
    await harness.enter("n + 1"),
  ]);
  await server.close();
  expect(stop).toMatchObject({ cause: "limit", message: "this browser has no more memory" });
  expect(out).toBe("4\n");
});
