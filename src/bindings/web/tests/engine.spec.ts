import { expect, test } from "@playwright/test";
import { serveHarness } from "./harness";

const DEPTH = "fn depth(n) = if n == 0 then 0 else 1 + depth(n - 1)\n";
const ENDLESS = "sum(n % 7 for n in 0..10 ** 15)";
let server;

test.beforeAll(async () => (server = await serveHarness()));
test.afterAll(() => server.close());
test.beforeEach(({ page }) => page.goto(server.url));

const run = (page, source, ...rest) => page.evaluate((given) => harness.run("main.kal", ...given), [source, ...rest]);
const enter = (page, ...given) => page.evaluate((given) => harness.enter(...given), given);

test("a recursion goes deep, and an endless one has a message", async ({ page }) => {
  expect((await run(page, `${DEPTH}depth(15_000)`)).out).toBe("15000\n");
  const { stop } = await enter(page, "fn up(n) = 1 + up(n + 1)\nup(0)");
  expect(stop.message).toContain("the recursion of `up` is too deep");
  const rules = "game g(n) { move nim(grundy(g(n - 1))) + nim(1) if n > 0 }\n";
  expect((await enter(page, `${rules}grundy(g(3000))`)).stop).toBeUndefined();
});

test("a browser with one stack says so, and keeps the definitions", async ({ page }) => {
  await page.route(/worker-.*\.js$/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `delete WebAssembly.promising;${await response.text()}` });
  });
  const { stop } = await run(page, `${DEPTH}let n = 7\ndepth(15_000)`);
  expect(stop).toMatchObject({ cause: "limit", message: "the recursion is too deep for this browser's stack" });
  expect((await enter(page, "depth(200) + n")).out).toBe("207\n");
});

test("a trap on a later stack is told too", async ({ page }) => {
  const nested = `${"max(0, [".repeat(40)}wide(n + 1)${"][0])".repeat(40)}`;
  const { stop } = await run(page, `fn wide(n) = ${nested}\nwide(0)`);
  expect(stop).toMatchObject({ cause: "limit", message: expect.stringContaining("too deep") });
  expect((await enter(page, "1 + 1")).out).toBe("2\n");
});

test("the limits of memory and time hold, and the session goes on", async ({ page }) => {
  const limits = { seconds: 60, bytes: 32 << 20 };
  const { stop } = await run(page, "game up(n) { move self(n + 1) }\nlet n = 3\ngrundy(up(0))", {}, limits);
  expect(stop.text).toContain("the memory limit of 32 MiB");
  expect(stop.text).not.toContain("--max-memory");
  expect((await enter(page, "len([k * k % 9 for k in 1..100_000]) + n", limits)).out).toBe("100003\n");
  expect((await enter(page, ENDLESS, { ...limits, seconds: 0.2 })).stop.message).toContain("time limit of 0.2 s");
});

test("after a Stop, the definitions and the downloads remain, and no expression runs again", async ({ page }) => {
  const seen = await page.evaluate(async (endless) => {
    const { runner, LIMITS } = harness;
    let answer;
    const source = `let n = 6\ntable(k * n for k in 1..2)\n${endless}\nlet late = 1`;
    const running = runner.run("main.kal", source, {}, LIMITS, (event) => {
      if (event.kind === "answer") answer = event;
      if (event.kind === "progress" && answer) runner.stop();
    });
    const cause = await running.catch((error) => error.cause);
    const [sum, late] = [await harness.enter("n + 1"), await harness.enter("late")];
    return [cause, sum.out, late.stop.cause, new TextDecoder().decode(await answer.render("BFile"))];
  }, ENDLESS);
  expect(seen).toEqual(["stopped", "7\n", "error", "1 6\n2 12\n"]);
});

test("a `let` that cannot be restored never leaves an older value", async ({ page }) => {
  await run(page, "let n = 1");
  await enter(page, "let n = len([k * k % 9 for k in 1..3_000_000])");
  const { out, stop } = await enter(page, "n", { seconds: 60, bytes: 16 << 20 });
  expect([out, stop.message]).toEqual(["", expect.stringContaining("could not be restored")]);
});

test("the whole engine takes over in the middle of a run, and repeats nothing", async ({ page }) => {
  const source = "1 + 1\n1 + 1\nquotient(kayles, 5).order\n1 + 1";
  const [first, second] = [await run(page, source), await run(page, source)];
  expect(first.out).toMatch(/^2\n2\n\d+\n2\n$/);
  expect(second.out).toBe(first.out);
});

test("an engine that fails to load says so, and is fetched again", async ({ page }) => {
  await page.route(/\.gzip$/, (route) => route.fulfill({ status: 404, body: "gone" }));
  expect((await run(page, "1 + 1")).stop.message).toBe("the engine could not be loaded");
  await page.unrouteAll();
  expect((await run(page, "1 + 1")).out).toBe("2\n");
});

test("files are used, read and saved, and places count UTF-16", async ({ page }) => {
  const source = '# 🎲\nuse "lib/../b.kal"\nsave("t.csv", table(twice(n) for n in 1..2))\nnim(2)\nplay(nim(3), misere)';
  const events = await page.evaluate(async (source) => {
    const events = [];
    await harness.runner.run("a.kal", source, { "b.kal": "fn twice(n) = 2 * n" }, harness.LIMITS, (own) => events.push(own));
    return events.map((own) => ({ ...own, render: null, text: own.bytes && new TextDecoder().decode(own.bytes) }));
  }, source);
  const of = (kind) => events.filter((event) => event.kind === kind);
  expect(of("statement").map(({ place }) => source.slice(place.range.from, place.range.to))).toEqual(source.split("\n").slice(2));
  expect(of("file")).toMatchObject([{ name: "t.csv", text: expect.stringContaining("2,4") }]);
  expect(of("answer")).toMatchObject([{ position: "nim(2)" }]);
  expect(of("play")).toMatchObject([{ position: "nim(3)", misere: true }]);
});

test("a prompt's entry is analysed after the file's definitions", async ({ page }) => {
  const [found, offers, signature] = await page.evaluate(async () => {
    const { language, Engine } = harness;
    const engine = new Engine();
    const text = (source) => ({ name: "input", source, files: {}, after: [["a.kal", "fn twice(n) = 2 * n\nlet size = 1 // 0"]] });
    return [
      await language.inspect(engine, text('["🎲", twcie(size)]')),
      (await language.complete(engine, text("twi"), 3)).offers,
      await language.signature(engine, text("twice("), 6),
    ];
  });
  expect(found.problems).toMatchObject([{ range: { from: 7, to: 12 }, fix: { insert: "twice" } }]);
  expect(offers).toMatchObject([{ word: "twice", kind: "function" }]);
  expect(signature).toMatchObject({ head: "fn twice(n)", active: 0 });
});
