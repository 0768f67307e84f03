import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";

test("the first results show after at most 1.5 MB, compressed", async ({ context, page }) => {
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
  await page.goto(".");
  await isWholeAsked;
  await expect(page.locator(".answer")).toHaveCount(4);
  const total = [...sizes.values()].reduce((sum, size) => sum + size);
  console.log(`${total} bytes until the first results`);
  expect(total).toBeLessThanOrEqual(1_500_000);
});
