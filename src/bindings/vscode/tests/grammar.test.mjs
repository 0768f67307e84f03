// The grammar, in the engine that VS Code itself uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require("../kalmar.tmLanguage.json"),
});
const grammar = await registry.loadGrammar("source.kalmar");

/** The first two parts of the scope of each occurrence of a word. */
function scopes(line, word) {
  const tokens = grammar.tokenizeLine(line, textmate.INITIAL).tokens;
  const own = tokens.filter((token) => line.slice(token.startIndex, token.endIndex).trim() === word);
  return own.map((token) => token.scopes.at(-1).split(".").slice(0, 2).join("."));
}

test("v after an operand is the operator", () => {
  for (const line of ["empty v g", "0 v g", "g v h", "nim(1)v(g)", "xs[0] v g", "self v g", "g v", "g.a v -h"]) {
    assert.deepEqual(scopes(line, "v"), ["keyword.operator"], line);
  }
});

test("v is a name anywhere else", () => {
  for (const line of ["v", "for v in xs", "move v", "let v = 1", "g + v", "not v", "f(a, v)", "if a then v"]) {
    assert.deepEqual(scopes(line, "v"), ["variable.other"], line);
  }
  assert.deepEqual(scopes("v v v", "v"), ["variable.other", "keyword.operator", "variable.other"]);
});

test("each reserved word of the manual is marked", () => {
  const manual = readFileSync(new URL("../../../../docs/language.md", import.meta.url), "utf8");
  for (const word of manual.match(/^\| reserved \| `(.*)`/m)[1].split(" ")) {
    assert.match(scopes(`(${word})`, word)[0], /^(keyword|storage)|\.language$/, word);
  }
});

test("texts, comments, kinds and the words of a body", () => {
  assert.deepEqual(scopes('"a # b" # c', '"a # b"'), ["string.quoted"]);
  assert.deepEqual(scopes('"a # b" # c', "# c"), ["comment.line"]);
  assert.deepEqual(scopes("game g(b: board) {", "board"), ["support.type"]);
  assert.deepEqual(scopes("  same self(b)", "same"), ["keyword.control"]);
  assert.deepEqual(scopes("diff(a, b).same or x", "same"), ["variable.other"]);
});
