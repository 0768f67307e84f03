import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { native, REPOSITORY, serveHarness } from "./harness";

const BYTES = 200 << 20;
const conformance = join(REPOSITORY, "tests/conformance");
const entries = readdirSync(conformance, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const paths = entries.map((entry) => join(entry.parentPath, entry.name).slice(conformance.length + 1)).sort();
const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(conformance, path), "utf8")]));
let server, kalmar, folder;

test.describe.configure({ timeout: 600_000 });

test.beforeAll(async () => {
  test.setTimeout(900_000);
  [server, kalmar, folder] = [await serveHarness(), native("dev"), mkdtempSync(join(tmpdir(), "kalmar-"))];
  cpSync(conformance, folder, { recursive: true });
});

test.afterAll(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

test.beforeEach(({ page }) => page.goto(server.url));

const lines = (text) => text.split("\n").filter((line) => line.trim());

async function compare(page, name, source, bytes = 1 << 30) {
  writeFileSync(join(folder, name), source);
  const { status, stdout, stderr } = kalmar(folder, `--max-memory=${bytes >> 20}M`, name);
  // With a time limit, the search for a proof would use it up.
  const given = [name, source, files, { seconds: Infinity, bytes }];
  const { out, remarks, stop, failedChecks } = await page.evaluate((given) => harness.run(...given), given);
  const about = `${name}: ${source.slice(0, 100)}`;
  expect.soft(stop ? { error: 2, limit: 3 }[stop.cause] : Math.min(failedChecks, 1), about).toBe(status);
  expect.soft(lines(out), about).toEqual(lines(stdout));
  // How far a run gets before a limit of memory or depth depends on the machine.
  if (/memory limit|too deep/.test(stderr)) return;
  const said = lines(stderr.replace(/No such file.*/, "there is no such file in the workspace")).filter((line) => !/\d checks? failed$/.test(line));
  expect.soft(lines([...remarks, stop?.text ?? ""].join("\n")), about).toEqual(said);
}

for (const part of ["", "proofs/", "reports/"]) {
  test(`the programs in conformance/${part} say what the command says`, async ({ page }) => {
    const names = paths.filter((path) => new RegExp(`^${part}[^/]+\\.kal$`).test(path));
    expect(names.length).toBeGreaterThan(5);
    for (const name of names) await compare(page, name, files[name]);
  });
}

test("the conformance errors are the command's", async ({ page }) => {
  const rows = paths.filter((path) => path.startsWith("errors")).flatMap((path) => lines(files[path]).slice(1));
  expect(rows.length).toBeGreaterThan(50);
  for (const row of rows) await compare(page, "wrong.kal", row.split("\t")[0].replaceAll("\\n", "\n"), BYTES);
});

test("numbers past 32 bits are the command's", async ({ page }) => {
  const sources = [
    "[1, 2, 3][B + 1]",
    '"abc"[B]',
    "(0..3 * B)[B + 1]; (0..3 * B)[B..B + 2]; len(0..3 * B); B + 5 in 0..3 * B",
    "put([1, 2], B, 5)",
    "[1] * (B + 1)",
    "1 << B",
    "5 >> B",
    "len(subsets([1, 2, 3], B + 1)); len(compositions(3, B + 1)); len(tuples([], B))",
    "board(B + 1, 1)",
    "board(2, 2)[(B, 0)]",
    "graph(3, [(0, B + 1)])",
    "grundy(nim(B + 3) + nim(B)); winning_moves(nim(B + 3) + nim(5))",
    "grundy(kayles(B + 1)); grundy(kayles(12 * B + 3))",
    "game g(n) { move self(n - k) for k in [1, B + 2] }\n[grundy(g(n)) for n in 0..20]; [good(g(n)) for n in 0..500]",
    "game g(n) where n >= B { move self(n - k) for k in [1, 3, 4] }\n[grundy(g(B + n)) for n in 0..99]",
    "game g(a, b) { move self(a - k, b) for k in 1..a by B + 1\n move self(a, b - 1) }\ntable(good(g(a, b)) for a in 0..40, b in 0..40)",
    "game g(n) { move self(a) + self(n - a) for a in 1..<n if a > B }\n[good(g(n)) for n in 0..200]",
    "game g(s: set) { move self(s - {x}) for x in s }\ngrundy(g({1, B + 1, 2 * B + 1}))",
    "game g(xs: list) { move self(put(xs, i, xs[i] - B)) for i in 0..<len(xs) if xs[i] >= B }\ngrundy(g([3 * B, 1, 2 * B + 1, 0, B]))",
    "table(n * B for n in B..B + 5); plot(n % 7 * B for n in B..B + 50)",
    "guess(n * n * B + n // 3 for n in 0..60)",
  ];
  for (const source of sources) await compare(page, "wide.kal", `let B = 2 ** 32\n${source}`, BYTES);
});
