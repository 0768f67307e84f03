import { readFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";

const editor = (page: Page, side: string) => page.getByRole("textbox", { name: `version ${side}` });
const marked = (page: Page, side: string) => editor(page, side).locator(".cm-marked");
const report = (page: Page) => page.getByRole("region", { name: "Report" });

async function compare(page: Page, a: string, b: string) {
  await editor(page, "A").fill(a);
  await editor(page, "B").fill(b);
  await page.keyboard.press("Control+Enter");
}

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await page.getByRole("tab", { name: "Compare" }).click();
});

test("it opens on an example, with the causing line marked", async ({ page }) => {
  await expect(report(page)).toContainText("queen: The values differ");
  await expect(report(page)).toContainText("Proved for all n");
  await expect(marked(page, "B")).toHaveText(/\(1, 2\), \(2, 1\)/);
  await expect(marked(page, "A")).toHaveClass(/accent/);
  const saved = page.waitForEvent("download");
  await report(page).getByRole("button", { name: "Download" }).first().click();
  await report(page).getByText("CSV", { exact: true }).first().click();
  expect(readFileSync(await (await saved).path(), "utf8")).toMatch(/^game,status,x,y,moves/);
});

test("each version has its own cause marked, and both survive a reload", async ({ page }) => {
  const rules = (last: number) => `# 𝔸 <b>\ngame g(n) {\n  move self(n - 1)\n  move self(n - 3) if n > ${last}\n  move self(n - 2) if n == ${last}\n}`;
  await compare(page, rules(4), rules(3));
  for (let visit = 0; visit < 2; visit++) {
    await expect(report(page)).toContainText("The cause, at n = 3");
    await expect(marked(page, "B")).toHaveText("  move self(n - 2) if n == 3");
    await expect(marked(page, "A")).toHaveText("  move self(n - 2) if n == 4");
    await page.reload();
  }
});

test("a cause past the range is marked too", async ({ page }) => {
  const rules = (more: string) => `game g(n) {\n  move self(n - 1)\n${more}}`;
  await compare(page, rules(""), rules("  move self(n - 2) if n > 10 ** 12\n"));
  await expect(report(page)).toContainText("But further out");
  await expect(marked(page, "B")).toHaveText(/10 \*\* 12/);
});

test("a range and misère play count, and a mistake has its place", async ({ page }) => {
  await page.getByRole("textbox", { name: "for", exact: true }).fill("n in 0..4");
  await page.getByRole("checkbox", { name: "misère" }).check();
  await compare(page, "game g(n) { move self(n - 1) }", "game g(n) { move self(n - k) for k in [1, 7] }");
  await expect(report(page)).toContainText("Compared 5 positions");
  await expect(report(page)).toContainText("misère");
  await expect(page.getByText("no difference found")).toBeVisible();
  await compare(page, "game g(n) { move self(n - 1) }", "game g(n) { move self(m) }");
  await expect(report(page).getByRole("button", { name: "version B:1:23" })).toBeVisible();
});

test("Stop ends a comparison without a verdict", async ({ page }) => {
  const endless = "let k = first(k for k in 1..10 ** 15 if k * k == 2)";
  await compare(page, endless, endless);
  await page.getByRole("tabpanel", { name: "Compare" }).getByRole("button", { name: "Stop" }).click();
  await expect(report(page)).toContainText(/stopped/i);
  await expect(page.getByText("no difference found")).toBeHidden();
  await expect(editor(page, "A")).toHaveText(endless);
});

test("a reload does not restart a stopped comparison", async ({ page }) => {
  const endless = "let k = first(k for k in 1..10 ** 15 if k * k == 2)";
  await compare(page, endless, endless);
  await page.getByRole("tabpanel", { name: "Compare" }).getByRole("button", { name: "Stop" }).click();
  await expect(report(page)).toContainText(/stopped/i);
  await page.reload();
  await expect(report(page)).toContainText("did not finish");
});

test("Load keeps a text that is nowhere else as a file, and only such a text", async ({ page }) => {
  const side = page.getByRole("region", { name: "Editor of version A" });
  const load = async (label: string) => {
    await side.getByRole("combobox").selectOption({ label });
    await side.getByRole("button", { name: "Load" }).click();
  };
  await editor(page, "A").fill("let mine = 1");
  await load("the example");
  await expect(page.locator(".notice")).toContainText("a.kal");
  await page.reload();
  await load("a.kal");
  await expect(editor(page, "A")).toHaveText("let mine = 1");
  await load("version B");
  await expect(page.locator(".notice")).toHaveCount(0);
});
