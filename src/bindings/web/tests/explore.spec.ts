import { expect, test } from "@playwright/test";
import {
  ask,
  button,
  downloadAs,
  downloaded,
  ENDLESS,
  entries,
  finished,
  link,
  open,
  results,
  run,
  source,
  write,
} from "./page";

const TAKE = "## Take one, three or four.\ngame take(n) { move self(n - k) for k in [1, 3, 4] }\n";

test("it opens on a running example, whose results download in their formats", async ({ page }) => {
  await page.goto("./");
  await expect(entries(page).last()).toContainText("proved: check");
  await finished(page);
  const [position, plot, table, graph] = await entries(page).all();
  await expect(position).toContainText("queen(9, 12) → queen(4, 7)");
  await expect(table.getByRole("row").first()).toHaveText(["5", 5, 3, 4, 0, 6, 8, 10, 1].join(""));
  await expect(graph.locator("svg")).toContainText("queen(0, 2)");

  const png = await downloadAs(page, plot, "PNG");
  expect([png.name, png.bytes.subarray(1, 4).toString()]).toEqual(["welcome-15.png", "PNG"]);
  expect((await downloadAs(page, plot, "SVG")).bytes.toString()).toMatch(/^<svg/);
  expect((await downloadAs(page, table, "CSV")).bytes.toString()).toContain("\n1,2,0");
  expect((await downloadAs(page, graph, "DOT")).bytes.toString()).toContain("digraph");
  await button(graph, "Enlarge").click();
  await expect(page.getByRole("dialog").locator("svg")).toBeVisible();
  await page.keyboard.press("Escape");

  await button(position, "Play this position").click();
  await expect(page.getByRole("tab", { name: "Play" })).toHaveAttribute("aria-selected", "true");
});

test("the editor colours, completes, explains, fixes and formats, while a run is at work", async ({ page }) => {
  await page.goto(link(ENDLESS));
  await expect(button(page, "Stop")).toBeVisible();
  await write(page, `${TAKE}grundy(tkae(5))`);
  await expect(page.locator(".token-game.token-definition")).toHaveText("take");
  await page.locator(".cm-lintRange-error", { hasText: "tkae" }).hover();
  await page.getByRole("button", { name: "Fix" }).click();
  await expect(source(page)).toContainText("grundy(take(5))");

  await page.locator(".token-game").last().hover();
  await expect(page.locator(".help")).toContainText("Take one, three or four.");

  await source(page).press("Control+End");
  await page.keyboard.type("\nwinning_m");
  await page.getByRole("option", { name: "winning_moves" }).click();
  await page.keyboard.type("(take( 1+4 ))");
  await button(page, "Format").click();
  await expect(source(page)).toContainText("winning_moves(take(1 + 4))");
  await expect(button(page, "Stop")).toBeVisible();
});

test("each result leads to its line, also after an edit, and an error does not end the run", async ({ page }) => {
  await open(page, `${TAKE}grundy(take(5))\n1 // 0\ncheck grundy(take(n)) < 3 for n in 0..9\nboard(3, 2)`);
  await expect(entries(page)).toHaveText([/^3grundy\(take\(5\)\)\s*3/, /division by zero/, /failed at n = 5/, /board/]);
  await expect(entries(page).last().locator("svg")).toBeVisible();
  await source(page).press("Control+Home");
  await page.keyboard.insertText("# More\n# lines\n");
  await expect(page.getByText("edited since")).toBeVisible();
  await entries(page).first().getByTitle("Go to line 3").click();
  expect(await page.evaluate(() => String(getSelection()))).toBe("grundy(take(5))");
});

test("Stop keeps the results, their downloads and the definitions", async ({ page }) => {
  await page.goto(link(`${TAKE}let heap = 2 + 3\ntable(grundy(take(n)) for n in 4..5)\n${ENDLESS}`));
  await expect(entries(page).first().getByRole("table")).toBeVisible();
  await expect(page.locator(".progress")).toContainText(/Running main.kal:5.*\d s/);
  await button(page, "Stop").click();
  await expect(entries(page).last()).toContainText("Stopped.");
  expect((await downloadAs(page, entries(page).first(), "CSV")).bytes.toString()).toMatch(/4,2\s+5,3/);
  await expect((await ask(page, "grundy(take(heap)) * 111")).locator(".answer")).toHaveText("333");
});

test("the prompt waits for the end of an entry, and has a history", async ({ page }) => {
  await open(page, TAKE);
  const prompt = page.getByRole("textbox", { name: "Prompt" });
  await ask(page, "let g = take(5)");
  await prompt.pressSequentially("grundy(g) +");
  await prompt.press("Enter");
  await expect(prompt.locator(".cm-line")).toHaveCount(2);
  await prompt.pressSequentially("40");
  await prompt.press("Enter");
  await expect(entries(page).last().locator(".answer")).toHaveText("43");
  await prompt.pressSequentially("1");
  for (let step = 0; step < 3; step++) await prompt.press("ArrowUp");
  await expect(prompt).toHaveText("let g = take(5)");
  for (let step = 0; step < 2; step++) await prompt.press("ArrowDown");
  await expect(prompt).toHaveText("1");
});

test("a flood of output is cut, and can be stopped", async ({ page }) => {
  await page.goto(link("print(n for n in 1..10 ** 12)"));
  await expect(results(page)).toContainText("too long to show");
  await expect(page.locator(".progress")).toContainText(/[3-9]\.\d s/);
  await button(page, "Stop").click();
  await expect(entries(page).last()).toContainText("Stopped.");
  await expect(results(page).locator(".output")).toHaveCount(500);
});

test("a limit gives a message, can be changed, and loses no source", async ({ page }) => {
  await open(page, "1");
  await button(page, /^Settings/).click();
  await page.getByLabel("seconds").fill("1");
  await page.getByLabel("Memory").fill("32");
  await button(page, "Apply").click();
  const text = `${ENDLESS}\nlen([0] * 10 ** 8)\nfn deep(n) = 1 + deep(n + 1)\ndeep(0)`;
  await run(page, text);
  await expect(entries(page).getByRole("alert")).toHaveText([/time/, /memory/, /deep|stack|memory|time/]);
  await expect(button(entries(page).first(), "Change the limits")).toBeVisible();
  await expect(source(page).locator(".cm-line")).toHaveText(text.split("\n"));
  await expect((await ask(page, "6 * 7")).locator(".answer")).toHaveText("42");
});

test("what `save` writes is offered, and replaces no file", async ({ page }) => {
  const text = 'save("out.csv", table(n * n for n in 1..2))';
  await page.goto(
    link(text, {
      files: [
        { name: "main.kal", text },
        { name: "out.csv", text: "mine" },
      ],
    }),
  );
  expect((await downloaded(page, () => button(page, "Download out.csv").click())).bytes.toString()).toContain("2,4");
  await button(page, "Add to the project").click();
  await button(page, "out-2.csv").click();
  await expect(source(page)).toContainText("2,4");
  await button(page, "out.csv").click();
  await expect(source(page)).toHaveText("mine");
});

test("the keyboard passes through the editor, and reaches the tabs", async ({ page }) => {
  await open(page, "nim(1)");
  await expect(page.locator(".token-game")).toBeVisible();
  await source(page).press("F1");
  await expect(page.locator(".help")).toContainText("game nim");
  await source(page).press("Tab");
  await expect(results(page)).toBeFocused();
  await page.getByRole("textbox", { name: "Prompt" }).press("Tab");
  await expect(button(page, "Enter")).toBeFocused();
  await page.getByRole("tab", { name: "Explore" }).press("ArrowRight");
  await expect(page.getByRole("tabpanel", { name: "Compare" })).toBeVisible();
});

test("on a phone, the source, the results and the prompt all fit", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await open(page, "table(a * b for a in 1..40, b in 1..3)");
  for (const name of ["Run", "Share", "Enter"]) await expect(button(page, name)).toBeInViewport({ ratio: 1 });
  await expect(entries(page).first()).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("markup in a text, a title or a file's name stays text, and no request leaves the site", async ({
  page,
  context,
  baseURL,
}) => {
  const markup = "<script>alert(1)</script><img src=x onerror=alert(2)>";
  const name = `${markup}.kal`;
  const text = [
    `## ${markup}`,
    `fn noted(n) = "${markup}"`,
    "noted(1)",
    "table(noted(n) for n in 1..2)",
    "plot(noted(a) for a in 1..2, b in 1..2)",
    `check noted(1) == "<b>"`,
    `save("<img src=x>.csv", table(noted(n) for n in 1..2))`,
  ].join("\n");
  const [requests, faults]: string[][] = [[], []];
  context.on("request", (request) => requests.push(request.url()));
  page.on("dialog", (dialog) => (faults.push(dialog.message()), dialog.dismiss()));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  await page.goto(link(text, { title: markup, files: [{ name, text }], current: name }));
  await finished(page);
  await expect(entries(page)).toHaveCount(5);
  await expect(entries(page).nth(1).getByRole("cell").last()).toContainText(markup);
  await expect(button(page, name)).toBeVisible();
  await page.locator(".token-definition").hover();
  await expect(page.locator(".help")).toContainText(markup);
  expect((await downloadAs(page, entries(page).nth(2), "SVG")).bytes.toString()).not.toContain("<script");
  for (const opener of ["Projects", "Share", "Gallery"]) {
    await button(page, opener).click();
    await expect(page.getByRole("dialog")).toContainText(opener === "Gallery" ? "Kayles" : markup);
    await expect(page.locator("body script, img[src=x]")).toHaveCount(0);
    await page.keyboard.press("Escape");
  }
  expect(faults).toEqual([]);
  expect(requests.filter((url) => !url.startsWith(baseURL!) && !/^(blob|data):/.test(url))).toEqual([]);
  await expect(page.locator("meta[http-equiv=Content-Security-Policy]")).toHaveAttribute(
    "content",
    /^default-src 'none'/,
  );
});
