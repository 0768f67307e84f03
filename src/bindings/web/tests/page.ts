/** What a user does in the shell and the Explore tab. */

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, type Locator, type Page } from "@playwright/test";

export const source = (page: Page) => page.getByRole("textbox", { name: "Source", exact: true });
export const results = (page: Page) => page.getByRole("region", { name: "Results" });
export const entries = (page: Page) => results(page).getByRole("article");
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });
export const notice = (page: Page, text: string | RegExp) => page.locator(".notice").filter({ hasText: text });

/** Runs for longer than any test. */
export const ENDLESS = "check n * n >= n for n in 0..10 ** 15";

export const pack = (json: string) => `./#v1=${deflateSync(json).toString("base64url")}`;

export function link(text: string, more: object = {}) {
  const files = [{ name: "main.kal", text }];
  return pack(
    JSON.stringify({ version: 1, title: "Linked", files, current: "main.kal", tab: "explore", states: {}, ...more }),
  );
}

export async function finished(page: Page) {
  await expect(results(page)).toHaveAttribute("aria-busy", "false");
}

export async function open(page: Page, text: string) {
  await page.goto(link(text));
  await finished(page);
}

export async function write(page: Page, text: string) {
  await source(page).press("Control+a");
  await page.keyboard.insertText(text);
}

export async function run(page: Page, text: string) {
  await write(page, text);
  await page.keyboard.press("Control+Enter");
  await finished(page);
}

export async function ask(page: Page, entry: string) {
  const prompt = page.getByRole("textbox", { name: "Prompt" });
  await prompt.focus();
  await page.keyboard.insertText(entry);
  await page.keyboard.press("Enter");
  await expect(entries(page).last()).toContainText(entry);
  await finished(page);
  return entries(page).last();
}

export async function fileCommand(page: Page, command: string) {
  await button(page, "File").click();
  await button(page.locator(".menu"), command).click();
}

export async function downloaded(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function downloadAs(page: Page, entry: Locator, format: string) {
  await button(entry, "Download").click();
  return downloaded(page, () => button(entry, format).click());
}
