import { expect, test, type Page } from "@playwright/test";
import { ask, button, finished, link, results, write } from "./page";

const key = (page: Page, name: string, spot?: number) =>
  page.locator(`.table [data-key="${name}"]${spot === undefined ? "" : `[data-spot="${spot}"]`}`).first();
const status = (page: Page) => page.locator(".play .status");
const history = (page: Page) => page.getByRole("region", { name: "Moves so far" }).getByRole("listitem");
const choices = (page: Page) => page.locator(".choices button");
const idle = (page: Page) => expect(page.locator(".play")).toHaveAttribute("aria-busy", "false");
const bricks = (page: Page) =>
  page.locator(".pile").evaluateAll((piles) => piles.map((pile) => pile.getAttribute("data-brick")).sort());

async function open(page: Page, position: string, rules = "", more: object = {}) {
  const play = { version: 1, position, file: "main.kal", entries: [], misere: false, first: "you", turns: [], ...more };
  await page.goto("about:blank");
  await page.goto(link(rules, { tab: "play", states: { play } }));
  await idle(page);
}

async function point(page: Page, ...keys: string[]) {
  for (const name of keys) await key(page, name).click();
  await idle(page);
}

async function press(page: Page, name: string) {
  await button(page, name).click();
  await idle(page);
}

test("it opens on LEGO, previews a cut, and takes several pieces in a turn", async ({ page }) => {
  await page.goto("./");
  await page.getByRole("tab", { name: "Play" }).click();
  await idle(page);
  await key(page, "across2+").hover();
  await expect.poll(() => bricks(page)).toEqual(["2x5@1", "4x5@2"]);
  await point(page, "across2-");
  await expect(history(page)).toHaveText([/You6 × 5 → 2 × 5 ↑ \| 4 × 5/, /Kalmar/]);
  const spots = await page.locator(".targets:has([data-key])").all();
  for (const spot of spots.slice(0, 2)) await spot.locator("polygon").last().click();
  if (spots.length > 2) await button(page, "End turn").click();
  await expect(history(page).nth(2).locator(".mono span")).toHaveCount(2);
  await idle(page);
  await page.mouse.move(0, 0);
  const before = await bricks(page);
  await page.reload();
  await idle(page);
  expect(await bricks(page)).toEqual(before);
});

test("a copy of LEGO under other names has bricks, and middle moves", async ({ page }) => {
  const rules = `game slab(p, q, level) where level <= 3 {
    move self(i, q, level) v self(j, q, level + 1) v self(p - i - j, q, level) for i in 1..<p, j in 1..<p - i
    move self(p, i, level + 1) v self(p, q - i, level) for i in 1..<q
  }`;
  await open(page, "slab(6, 2, 1)", rules);
  await press(page, "Turn round");
  await point(page, "across1+", "across4-");
  await expect(history(page).first()).toContainText("1 × 2 | 3 × 2 ↑ | 2 × 2");
});

test("heaps: a perfect reply, the end, undo, and misère play with Kalmar first", async ({ page }) => {
  await open(page, "nim(3, 5)");
  await key(page, "0:1", 1).click();
  await expect(history(page)).toHaveText([/nim\(5\) → nim\(1\)/, /nim\(3\) → nim\(1\)/]);
  await idle(page);
  await point(page, "0:0");
  await expect(status(page)).toContainText("Kalmar wins");
  await press(page, "Undo");
  await expect(page.locator(".counter")).toHaveCount(2);
  await page.getByLabel("Position", { exact: true }).fill("nim(4)");
  await page.getByLabel("Who starts").selectOption("kalmar");
  await page.getByRole("combobox", { name: "Play" }).selectOption("misere");
  await expect(history(page)).toHaveCount(2);
  await press(page, "New match");
  await expect(history(page)).toHaveText([/Kalmarnim\(4\) → nim\(1\)/]);
  await expect(button(page, "Undo")).toBeDisabled();
});

for (const [position, keys, told] of [
  ["kayles(7)", ["0:4", "0:5"], "kayles(1) + kayles(4)"],
  ["kayles(7)", ["0:3", "0:3"], "kayles(3) + kayles(3)"],
  ["grundys(7)", ["0|5"], "grundys(2) + grundys(5)"],
  ["wythoff(4, 6)", ["0:1", "1:3"], "wythoff(1, 3)"],
  ["chomp([3, 3])", ["1,1"], "r = 1, c = 1"],
  ["cram(3, 3)", ["1,1", "1,2"], "x = 4, y = 7"],
  ['cram_on(board("...|.#."))', ["0,1"], "x = 0, y = 0, next = [0, 1]"],
] as const) {
  test(`pointing at ${keys.join(" and ")} in ${position}`, async ({ page }) => {
    await open(page, position);
    await point(page, ...keys);
    await expect(history(page).first()).toContainText(told);
  });
}

test("hints win the match, and values tell the winning move", async ({ page }) => {
  await open(page, "nim(2, 3)");
  await press(page, "Values");
  await expect(page.getByRole("row", { name: "The position" }).getByRole("cell")).toHaveText(["N", "1", "5"]);
  await page.getByLabel("Piece").selectOption({ index: 1 });
  await expect(choices(page)).toHaveText([/loses/, /loses/, /nim\(2\)wins/]);
  for (let turn = 0; turn < 3; turn++) {
    await press(page, "Hint");
    await expect(page.locator(".advice")).toContainText("You can win");
    await press(page, "Play it");
  }
  await expect(status(page)).toContainText("You win");
});

test("a conjunctive turn is built by keyboard, and a user's text stays text", async ({ page }) => {
  await open(page, "tag(4) ^ tag(6)", 'game tag(n) {\n move self(n - 1)\n show "<b>" ++ text(n)\n}');
  await expect(page.locator(".token")).toHaveText(["<b>4", "<b>6"]);
  await choices(page).first().press("Enter");
  await expect(button(page, "End turn")).toBeDisabled();
  for (const name of ["Tab", "Tab", "Enter"]) await page.keyboard.press(name);
  await expect(page.locator(".token")).toHaveText(["<b>2", "<b>4"]);
});

test("a huge heap is neither drawn nor listed, and takes a typed move", async ({ page }) => {
  await open(page, "nim(10 ** 20, 10 ** 21)");
  await expect(choices(page)).toHaveCount(24);
  await page.getByLabel("Leave").fill("10 ** 30");
  await press(page, "Move");
  await expect(page.getByRole("alert")).toContainText("no move");
  await page.getByLabel("Leave").fill("10 ** 19");
  await press(page, "Move");
  await page.reload();
  await expect(page.locator(".token")).toHaveText(Array(2).fill(`nim(${10n ** 19n})`));
});

test("ended starts, draws and errors in the rules are told", async ({ page }) => {
  await open(page, "nim(0)", "", { misere: true });
  await expect(status(page)).toContainText("You winThis position has no move");
  await open(page, "ring(0)", "game ring(n) { move self(1 - n) }");
  await press(page, "Hint");
  await expect(page.locator(".advice")).toContainText("keep the draw");
  await press(page, "Play it");
  await expect(status(page)).toContainText("has come before");
  await open(page, "bad(4)", "game bad(n) { move self(n - 1) if 1 // (n - 2) < 5 }");
  await choices(page).first().click();
  await expect(page.getByRole("alert")).toContainText("zero");
  await press(page, "Undo");
  await expect(status(page)).toContainText("Your move");
});

test("thinking can be stopped, and the match goes on", async ({ page }) => {
  await open(page, "cram(9, 9)");
  await key(page, "0,0").click();
  await key(page, "1,0").click();
  await expect(page.locator(".play .progress")).toContainText("thinking");
  await press(page, "Stop");
  await expect(history(page)).toHaveCount(1);
  await expect(button(page, "Go on")).toBeVisible();
  await press(page, "Undo");
  await expect(page.locator(".table .cell")).toHaveCount(81);
});

test("a stored match is held to the rules, and a damaged one is passed over", async ({ page }) => {
  const turns = [[{ path: [], to: "take(8)" }], [{ path: [], to: "take(6)", order: [7] }], [{ path: [], to: "take(1)" }]];
  await open(page, "take(9)", "game take(n) { move self(n - k) for k in 1..2 }", { turns });
  await expect(page.getByRole("alert")).toContainText("no move from take(6) to take(1)");
  await press(page, "Play on from before move 3");
  await expect(page.locator(".counter")).toHaveCount(6);
  await open(page, "nim(3)", "", { turns: 5 });
  expect(await bricks(page)).toEqual(["6x5@1"]);
});

test("the player can win each preset", async ({ page }) => {
  await open(page, "nim(1)");
  for (const preset of await page.getByRole("group", { name: "Games" }).getByRole("button").all()) {
    await preset.click();
    await press(page, "Hint");
    await expect(page.locator(".advice")).toContainText("You can win");
  }
});

test("a partizan game: each side has its own moves and values, and the side is kept", async ({ page }) => {
  const rules = "game heap(n) { left move self(n - 1); right move self(n - 2) }";
  await open(page, "nim(2)");
  await expect(page.getByLabel("Your side")).toBeHidden();
  await open(page, "heap(2)", rules);
  await expect(status(page)).toContainText("Your move, as Left");
  await expect(choices(page)).toHaveText(["heap(1)"]);
  await page.getByLabel("Your side").selectOption("right");
  await expect(choices(page)).toHaveText(["heap(0)"]);
  await press(page, "Values");
  await expect(page.locator("table.values tbody td")).toHaveText(["N", "{1 | 0}", "1/2"]);
  await expect(choices(page)).toContainText(["wins"]);
  await page.reload();
  await expect(status(page)).toContainText("Your move, as Right");
  await open(page, "domineering(board(2, 2))", "", { side: "right" });
  await point(page, "0,0");
  await expect(status(page)).toContainText("You winLeft has no move.");
  await page.goto("about:blank");
  await page.goto(link(`${rules}\nplay(heap(5), right)`));
  await results(page).getByRole("button", { name: /Play/ }).click();
  await expect(choices(page)).toHaveText(["heap(3)"]);
});

test("`play` in a file leads here, and the match follows an edit of the rules", async ({ page }) => {
  const rules = (most: number) => `let most = ${most}\ngame take(n) { move self(n - k) for k in 1..most }\nplay(take(9))`;
  await page.goto(link(rules(2)));
  await results(page).getByRole("button", { name: /Play/ }).click();
  await expect(choices(page)).toHaveText(["take(8)", "take(7)"]);
  await page.getByRole("tab", { name: "Explore" }).click();
  await write(page, rules(3));
  await page.getByRole("tab", { name: "Play" }).click();
  await expect(choices(page)).toHaveText(["take(8)", "take(7)", "take(6)"]);
});

test("the prompt's definitions are shown, and hold only for the position that brought them", async ({ page }) => {
  await page.goto(link("let z = 3\ngame g(n) { move self(n - 1) }"));
  await finished(page);
  for (const entry of ["grundy(g(z)) # asks", "game g(n) { move self(n - 2) }", "let y = 9"]) await ask(page, entry);
  await button(await ask(page, "g(y)"), "Play this position").click();
  await expect(choices(page)).toHaveText(["g(7)"]);
  await page.getByRole("tab", { name: "Explore" }).click();
  await write(page, "game g(n) { move self(n - 3) }");
  await page.getByRole("tab", { name: "Play" }).click();
  await expect(page.locator(".prompt-entry")).toHaveText(["game g(n) { move self(n - 2) }", "let y = 9"]);
  await idle(page);
  await expect(choices(page)).toHaveText(["g(7)"]);
  await page.getByLabel("Position", { exact: true }).fill("g(20)");
  await press(page, "New match");
  await expect(choices(page)).toHaveText(["g(17)"]);
  await expect(page.locator(".prompt-entry")).toHaveCount(0);
});

test("Kalmar's first move can be stopped, and a reload waits for Go on", async ({ page }) => {
  await open(page, "cram(9, 9)");
  await page.getByLabel("Who starts").selectOption("kalmar");
  await expect(page.locator(".play .progress")).toContainText("thinking");
  await expect(button(page, "Stop")).toBeInViewport();
  await press(page, "Stop");
  await page.reload();
  await expect(page.locator(".table .cell")).toHaveCount(81);
  await expect(status(page)).toContainText("Kalmar has not moved");
  await button(page, "Go on").click();
  await expect(page.locator(".play .progress")).toContainText("thinking");
});
