import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import type { Locator, Page } from "@playwright/test";

const HARD = readFileSync(new URL("mllego-hard.txt", import.meta.url), "utf8");

const view = (page: Page) => page.getByRole("tabpanel", { name: "MLL-EGO" });
const control = (page: Page, name: string | RegExp) => view(page).getByRole("button", { name, exact: true });
const status = (page: Page) => view(page).getByRole("status");
const piece = (page: Page, number: number) => control(page, new RegExp(`^Piece ${number}:`));
const tray = (page: Page, inner: string) => view(page).getByRole("group", { name: `New package with ${inner}`, exact: true });
const moves = (page: Page) => view(page).locator(".mll-count");

test.use({ reducedMotion: "reduce" });

async function open(page: Page, level?: number) {
  await page.goto(".");
  await page.getByRole("tab", { name: "MLL-EGO" }).click();
  await control(page, level ? new RegExp(`^Level ${level}:`) : "Your own").click();
}

async function build(page: Page, text: string) {
  await view(page).getByRole("textbox").fill(text);
  await control(page, "Build").click();
}

async function press(page: Page, ...targets: Locator[]) {
  for (const target of targets) {
    const before = await moves(page).textContent();
    await target.click();
    await expect(moves(page)).not.toHaveText(before!);
  }
}

async function middle(target: Locator) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await target.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

async function drag(page: Page, from: Locator, to?: Locator) {
  const start = await middle(from);
  const end = to ? await middle(to) : { x: start.x + 70, y: start.y - 30 };
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}

test("clicks win a level, a refusal says why, and progress survives a reload", async ({ page }) => {
  await open(page, 2);
  await press(page, piece(page, 1));
  await piece(page, 1).click();
  await expect(status(page)).toContainText("piece 1 is not blank");
  await page.reload();
  await expect(moves(page)).toHaveText("1 move");
  await press(page, control(page, "Break under piece 2"), piece(page, 2));
  await expect(status(page)).toContainText("You have won, in 3 moves");
  await control(page, "Next level").click();
  await page.reload();
  await expect(view(page).getByRole("heading")).toHaveText("Level 3: A splitter");
  await expect(control(page, "Level 2: Blanks (won)")).toBeVisible();
});

test("drags break and deal, a wrong deal is lost, and undo mends it", async ({ page }) => {
  await open(page, 4);
  await drag(page, piece(page, 1));
  await expect(moves(page)).toHaveText("1 move");
  await drag(page, piece(page, 6));
  await expect(moves(page)).toHaveText("2 moves");
  await drag(page, piece(page, 1), piece(page, 4));
  await drag(page, control(page, /^Choose model 6/), tray(page, "red"));
  await expect(moves(page)).toHaveText("3 moves");
  await control(page, "Can it still be won?").click();
  await expect(status(page)).toContainText("This position is lost");
  await press(page, control(page, "Undo"));
  await control(page, "Can it still be won?").click();
  await expect(status(page)).toContainText("Yes, it can still be won");
  await piece(page, 2).click();
  await tray(page, "red").click();
  await tray(page, "blue").click();
  await expect(status(page)).toContainText("You have won");
  await press(page, control(page, "Restart"));
  await expect(moves(page)).toHaveText("0 moves");

  // A drag that ends on its own brick is one move, and no click as well.
  const { x, y } = await middle(piece(page, 1));
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 30, y);
  await page.mouse.up();
  await expect(moves(page)).toHaveText("1 move");
  await page.waitForTimeout(300);
  await expect(status(page)).toContainText("Click a seam");
});

test("the keyboard alone wins a level", async ({ page }) => {
  await open(page, 4);
  await control(page, "Break under piece 1").focus();
  const enter = async (next: Locator) => {
    await page.keyboard.press("Enter");
    await expect(next).toBeFocused();
  };
  await enter(control(page, "Break under piece 5"));
  await enter(control(page, "Split piece 2"));
  await enter(tray(page, "red").getByRole("button", { name: "Put model 1 here" }));
  await enter(tray(page, "red").getByRole("button", { name: "Put model 6 here" }));
  await page.keyboard.press("ArrowRight");
  await enter(control(page, "Next level"));
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a finger pulls and taps, and the page does not widen", async ({ page }) => {
    await open(page, 2);
    const { x, y } = await middle(piece(page, 1));
    const screen = await page.context().newCDPSession(page);
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - 60 }] });
    // A finger that leaves at speed is a fling, and the browser would take the next tap as the end of that.
    await page.waitForTimeout(300);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect(moves(page)).toHaveText("1 move");
    await piece(page, 3).tap();
    await control(page, "Remove piece 2").tap();
    await expect(status(page)).toContainText("You have won");
    await control(page, /^Level 13:/).tap();
    await control(page, "Solution").tap();
    await expect(view(page).locator(".mll-mark")).toBeAttached();
    expect(await view(page).evaluate((panel) => panel.scrollWidth)).toBeLessThanOrEqual(390);
  });
});

test("hints win a level whose plates must be paired anew", async ({ page }) => {
  await open(page, 11);
  await expect(moves(page)).toHaveText("0 moves");
  while (await control(page, "Hint").isEnabled()) {
    await control(page, "Hint").click();
    await press(page, control(page, "Play it"));
  }
  await expect(status(page)).toContainText("You have won");
});

test("the solution marks the rule of each step, and is downloaded", async ({ page }) => {
  await open(page);
  await build(page, "a, a -o b |- b | bot");
  await control(page, "Solution").click();
  const marked = view(page).locator("[aria-current] .mll-name");
  await expect(status(page)).toContainText("Step 1 of 5");
  for (const names of [[], ["⅋R"], ["⊥R"], ["⊸L"], ["ax", "ax"]]) {
    await control(page, "Forward").click();
    await expect(marked).toHaveText(names);
  }
  await expect(view(page).locator(".is-pair")).toHaveCount(2);
  await control(page, "Back").click();
  await view(page).getByLabel("One-sided").check();
  await expect(marked).toHaveText(["⊗"]);
  await control(page, "Play through").click();
  await expect(status(page)).toContainText("Won.");

  const contents = {
    "Bricks (SVG)": "<svg",
    "Solution (text)": "5. split piece 2",
    "Solution (JSON)": '"winnable":true',
    "Proof (text)": "|- ~a, a * ~b, b | bot",
    "Proof (LaTeX)": "\\begin{prooftree}",
    "Proof net (SVG)": "<svg",
    "Proof net (TikZ)": "tikzpicture",
  };
  for (const [label, content] of Object.entries(contents)) {
    const [file] = await Promise.all([page.waitForEvent("download"), control(page, label).click()]);
    expect(readFileSync(await file.path(), "utf8")).toContain(content);
  }
});

test("a mistake is shown at its place, a loss has its reason, and a huge puzzle its verdict", async ({ page }) => {
  await open(page);
  await build(page, "é ⊗ b |- b & <img>");
  await expect(view(page).getByRole("alert").locator("mark").first()).toHaveText("&");
  await expect(view(page).locator("img")).toHaveCount(0);
  await build(page, "[a, b] / [~a, ~b] / c / ~c");
  await expect(view(page).getByRole("alert")).toBeHidden();
  await control(page, "Solution").click();
  await expect(status(page)).toContainText("cannot be won: some split must part a block from its only partner");
  await build(page, `a / ~a${" / _".repeat(1000)}`);
  await expect(status(page)).toContainText("This puzzle can be won. This puzzle has 1002 pieces");
  await control(page, "Play").click();
  await expect(view(page)).toContainText("the page lays out 1000 at most");
});

test("a long search can be stopped, and a limit is no verdict", async ({ page }) => {
  await open(page);
  await build(page, HARD);
  await control(page, "Solution").click();
  await control(page, "Stop").click();
  await expect(status(page)).toHaveText("It is not known whether this puzzle can be won.");
  await page.getByRole("button", { name: /^Settings/ }).click();
  await page.getByRole("dialog").getByLabel(/time/i).fill("1");
  await page.keyboard.press("Enter");
  await control(page, "Play").click();
  await control(page, "Hint").click();
  await expect(status(page)).toContainText(/It is not known whether this can be won: .*time/);
});

test("a link holds the puzzle and its moves", async ({ page, browser }) => {
  await open(page);
  await build(page, "p * q |- q * p");
  await expect(piece(page, 1)).toHaveAccessibleName("Piece 1: p block with holes");
  await press(page, piece(page, 1));
  await page.getByRole("button", { name: "Share" }).click();
  const link = page.getByRole("dialog").getByRole("textbox");
  await expect(link).toHaveValue(/#./);
  const other = await browser.newPage();
  await other.goto(await link.inputValue());
  await expect(view(other).getByRole("textbox")).toHaveValue("p * q |- q * p");
  await expect(moves(other)).toHaveText("1 move");
  await other.close();
});

test("the last level and its proof are not clipped on a laptop", async ({ page }) => {
  await page.setViewportSize({ width: 1360, height: 850 });
  await page.goto("./");
  await page.getByRole("tab", { name: "MLL-EGO" }).click();
  await page.getByRole("button", { name: /^Level 13/ }).click();
  const clipped = () => page.locator(".mll-table, .mll-proof").evaluateAll((boxes) => boxes.map((box) => box.scrollHeight - box.clientHeight));
  await expect(page.locator(".mll-model")).toBeVisible();
  expect(await clipped()).toEqual([0]);
  await page.getByRole("button", { name: "Solution" }).click();
  await expect(page.locator(".mll-tree").first()).toBeVisible();
  await expect.poll(clipped).toEqual([0, 0]);
});
