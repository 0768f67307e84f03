import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

test("the opening example runs on at most 1.5 MB, compressed", async ({ context, page }) => {
  const sizes = new Map();
  await context.route("**", async (route) => {
    const { pathname } = new URL(route.request().url());
    // It never arrives, so all that shows has done without it.
    if (pathname.includes("/whole")) return;
    const response = await route.fetch();
    const body = await response.body();
    sizes.set(pathname, pathname.endsWith(".gzip") ? body.length : gzipSync(body).length);
    await route.fulfill({ response, body });
  });
  const isWholeAsked = context.waitForEvent("request", (request) => request.url().includes("/whole"));
  await page.addInitScript(() => {
    const { fetch } = window;
    window.fetch = (url, ...rest) => {
      if (String(url).includes("/whole")) window.textBeforeWhole = document.body.textContent;
      return fetch(url, ...rest);
    };
  });
  await page.goto(".");
  await isWholeAsked;
  expect(await page.evaluate(() => window.textBeforeWhole)).toContain("proved:");
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  console.log(`${total} bytes until the opening example has run`);
  expect(total).toBeLessThanOrEqual(1_500_000);
});
