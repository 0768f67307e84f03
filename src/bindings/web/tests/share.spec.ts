import { readdirSync, readFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";
import {
  button,
  downloaded,
  ENDLESS,
  entries,
  fileCommand,
  link,
  notice,
  open,
  pack,
  results,
  run,
  source,
  write,
} from "./page";

const sample = (name: string) => readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8").trim();
const stored = (page: Page) => page.evaluate(() => ({ ...localStorage }) as Record<string, string>);
const files = (page: Page) => page.getByRole("navigation", { name: "Files" }).getByRole("button");

async function resume(page: Page, title: RegExp) {
  await button(page, "Projects").click();
  await page.getByRole("dialog").getByRole("button", { name: title }).click();
}

async function openFiles(page: Page, contents: Record<string, Buffer>) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), fileCommand(page, "Open…")]);
  await chooser.setFiles(Object.entries(contents).map(([name, buffer]) => ({ name, buffer, mimeType: "text/plain" })));
}

test("a link of version 1 opens", async ({ page }) => {
  await page.goto(`./${sample("link.v1.txt")}`);
  await expect(results(page)).toContainText("γ = [2, 3]");
});

test("a stored project of version 1 opens", async ({ page }) => {
  await page.addInitScript((text) => localStorage.setItem("kalmar:project:1-2", text), sample("project.v1.json"));
  await page.goto("./");
  await expect(results(page)).toContainText("γ = [2, 3]");
  await expect(button(page, /^Settings/)).toContainText("90 s · 256 MiB");
});

test("a shared link has the files that are needed, and neither other files nor limits", async ({ page, browser }) => {
  const project = JSON.parse(sample("project.v1.json"));
  project.files.push({ name: "private.kal", text: "1" });
  await page.addInitScript((text) => localStorage.setItem("kalmar:project:1-2", text), JSON.stringify(project));
  await page.goto("./");
  await button(page, "Share").click();
  const reader = await browser.newPage();
  await reader.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(results(reader)).toContainText("γ = [2, 3]");
  await expect(files(reader)).toHaveText(["main.kal", "rules/take.kal", "heaps.csv"]);
  await expect(button(reader, /^Settings/)).toContainText("30 s · 512 MiB");
  await reader.close();
});

test("a link holds its tab's state, and leaves the reader's in their own project", async ({ page }) => {
  const version = page.getByRole("tabpanel", { name: "Compare" }).locator(".cm-content").first();
  const edit = async (text: string) => {
    await version.press("Control+a");
    await page.keyboard.insertText(text);
  };
  await open(page, "1");
  await page.getByRole("tab", { name: "Compare" }).click();
  await edit("# shared");
  await button(page, "Share").click();
  const address = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  await edit("# mine");
  await page.getByRole("tab", { name: "Explore" }).click();
  await page.goto(address);
  await expect(version).toHaveText("# shared");
  await resume(page, /^Linked main/);
  await page.getByRole("tab", { name: "Compare" }).click();
  await expect(version).toHaveText("# mine");
});

test("a link cannot raise the limits, nor run under the user's", async ({ page }) => {
  const greedy = link("1", { limits: { seconds: 9999, bytes: 2 ** 31 } });
  await page.goto(greedy);
  await expect(button(page, /^Settings/)).toContainText("30 s · 512 MiB");
  await button(page, /^Settings/).click();
  await page.getByLabel("seconds").fill("600");
  await button(page, "Apply").click();
  await expect(button(page, /^Settings/)).toContainText("600 s");
  await page.goto(greedy);
  await expect(button(page, /^Settings/)).toContainText("30 s · 512 MiB");
});

test("work survives a reload, a link and an example", async ({ page }) => {
  await open(page, "1");
  await write(page, "nim(7) # mine");
  await page.reload();
  await expect(source(page)).toHaveText("nim(7) # mine");
  await page.goto(link("2 + 2"));
  await expect(source(page)).toHaveText("2 + 2");

  await button(page, "Gallery").click();
  const classics = readdirSync(new URL("../../../../examples/gallery", import.meta.url));
  await expect(page.locator(".examples").first().getByRole("button")).toHaveCount(classics.length);
  await page.getByRole("button", { name: /^Bachet's game/ }).click();
  await expect(files(page)).toHaveText(["bachet.kal"]);
  await expect(page.locator(".status")).toContainText(/passed|proved/);

  await resume(page, /^Linked main/);
  await expect(source(page)).toHaveText("nim(7) # mine");
  await button(page, "Projects").click();
  await expect(page.getByRole("listitem").locator("strong")).toHaveText(["Linked", "Linked-2"]);
});

test("a bad link gives a message, and leaves the work", async ({ page }) => {
  await open(page, "1 # mine");
  const good = link("nim(3) + nim(4)");
  const bad: [string, RegExp][] = [
    [good.slice(0, -3), /damaged or cut short/],
    [good.replace(/(?<=^.{30})../, "%!"), /damaged or cut short/],
    [link("1", { current: "absent.kal" }), /damaged/],
    [link("1", { files: [{ name: "../up.kal", text: "" }], current: "../up.kal" }), /damaged/],
    [good.replace("v1", "v2"), /newer version/],
    [pack(" ".repeat(100_000_000)), /more than a link may/],
  ];
  for (const [address, message] of bad) {
    await page.goto(address);
    await button(notice(page, message), "Dismiss").click();
  }
  await expect(source(page)).toHaveText("1 # mine");
});

test("two browser tabs keep each other's work", async ({ page, context }) => {
  await open(page, "0");
  const other = await context.newPage();
  await other.goto("./");
  await expect(source(other)).toHaveText("0");
  // A browser takes a moment to tell one page what another has stored.
  const arrival = (text: string) => expect.poll(async () => JSON.stringify(await stored(other))).toContain(text);
  await write(page, "1 # first");
  await arrival("first");
  await other.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(source(other)).toHaveText("1 # first");

  // Neither page learns of the other's edit before its own.
  await other.evaluate(() => addEventListener("focus", (event) => event.stopImmediatePropagation(), { capture: true }));
  await write(page, "2 # second");
  await arrival("second");
  await write(other, "3 # third");
  await expect(notice(other, "now a copy")).toBeVisible();
  for (const [tab, text] of [
    [page, "2 # second"],
    [other, "3 # third"],
  ] as const) {
    await tab.reload();
    await expect(source(tab)).toHaveText(text);
  }
});

const STORAGES = {
  full: () => {
    for (let size = 2 ** 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  },
  refused: () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, sessionStorage: { get } });
  },
};
for (const [state, prepare] of Object.entries(STORAGES)) {
  test(`a ${state} storage is reported, and work lasts for the visit`, async ({ page }) => {
    await page.addInitScript(prepare);
    await open(page, "1");
    await run(page, "6 * 7 # mine");
    await expect(notice(page, "will not survive a reload")).toBeVisible();
    await page.goto(link("2", { title: "Other" }));
    await expect(source(page)).toHaveText("2");
    await resume(page, /^Linked/);
    await expect(source(page)).toHaveText("6 * 7 # mine");
  });
}

test("a stored project that is newer or damaged is left alone, and offered", async ({ page }) => {
  const held = { "kalmar:project:a": '{"version": 2, "more": 1}', "kalmar:project:b": '{"version": 1, "files": [{"na' };
  await open(page, "1");
  await page.evaluate((held) => void Object.assign(localStorage, held), held);
  await page.reload();
  await expect(notice(page, "newer version")).toBeVisible();
  const { bytes } = await downloaded(page, () => button(notice(page, "is damaged"), "Download it").click());
  expect(bytes.toString()).toBe(held["kalmar:project:b"]);
  await run(page, "2");
  expect(await stored(page)).toMatchObject(held);
});

test("a run that never ended is not started again by a reload", async ({ page }) => {
  await page.goto(link(ENDLESS));
  await expect(button(page, "Stop")).toBeVisible();
  await page.reload();
  await expect(results(page)).toContainText("did not finish");
  await expect(source(page)).toHaveText(ENDLESS);
  await run(page, "6 * 7");
  await page.reload();
  await expect(results(page).locator(".answer")).toHaveText("42");
});

test("a reload keeps the tab, but a new page, which may follow one that hung, starts in Explore", async ({
  page,
  context,
}) => {
  await open(page, "1");
  await page.getByRole("tab", { name: "Compare" }).click();
  await page.reload();
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Compare");
  const other = await context.newPage();
  await other.goto("./");
  await expect(other.getByRole("tab", { selected: true })).toHaveText("Explore");
});

test("an engine that fails to load gives a message, and the next run tries again", async ({ page }) => {
  await page.route(/wasm/, (route) => route.abort());
  await open(page, "6 * 7");
  await expect(results(page)).toContainText("could not be loaded");
  await page.unrouteAll();
  await button(page, "Run").click();
  await expect(results(page).locator(".answer")).toHaveText("42");
});

test("files open as people save them, replace none, and data keeps its bytes", async ({ page }) => {
  await open(page, "0 # mine");
  const data = Buffer.from("\uFEFFn\r\n4\r\n5\r\n");
  await openFiles(page, {
    "heaps.csv": data,
    "wide.kal": Buffer.from("\uFEFFfn γ(n) = 10 * n\r\n", "utf16le"),
    "latin.kal": Buffer.from("# misère\n", "latin1"),
    "main.kal": Buffer.from('\uFEFFuse "wide.kal"\r\n[γ(row[0]) for row in read("heaps.csv")]\r\n'),
  });
  await expect(notice(page, "latin.kal was not opened")).toContainText("UTF-8");
  await expect(files(page)).toHaveText(["main.kal", "heaps.csv", "wide.kal", "main-2.kal"]);
  await page.reload();
  await expect(entries(page).locator(".answer")).toHaveText("[40, 50]");
  await button(page, "heaps.csv").click();
  expect(await downloaded(page, () => fileCommand(page, "Save"))).toEqual({ name: "heaps.csv", bytes: data });
  await button(page, "main.kal").click();
  await expect(source(page)).toHaveText("0 # mine");
});

test("files are dropped, made, renamed, and deleted only on confirmation", async ({ page }) => {
  await open(page, "0 # mine");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["nim(2)"], "dropped.kal"));
    return transfer;
  });
  await source(page).dispatchEvent("drop", { dataTransfer });
  await expect(source(page)).toHaveText("nim(2)");

  await fileCommand(page, "New…");
  await page.getByLabel("File name").fill("notes");
  await page.keyboard.press("Enter");
  await write(page, "1 # notes");
  await fileCommand(page, "Rename…");
  await page.getByLabel("File name").fill("main.kal");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("Another file has that name.");
  await page.getByLabel("File name").fill("old/notes.kal");
  await page.keyboard.press("Enter");
  await expect(source(page)).toHaveText("1 # notes");

  page.once("dialog", (question) => question.dismiss());
  await fileCommand(page, "Delete");
  await expect(files(page)).toHaveText(["main.kal", "dropped.kal", "old/notes.kal"]);
  page.once("dialog", (question) => question.accept());
  await fileCommand(page, "Delete");
  await expect(files(page)).toHaveText(["main.kal", "dropped.kal"]);
  await expect(source(page)).toHaveText("0 # mine");
});

test("a reload does not restart a stopped run, even after an entry at the prompt", async ({ page }) => {
  await page.goto(link(ENDLESS));
  await button(page, "Stop").click();
  await page.getByRole("textbox", { name: "Prompt" }).fill("6 * 7");
  await button(page, "Enter").click();
  await expect(results(page).locator(".answer")).toHaveText("42");
  await expect(results(page)).toHaveAttribute("aria-busy", "false");
  await page.reload();
  await expect(results(page)).toContainText("did not finish");
});
