/** The starter: the engine's module, in which each function that the opening example's first results do not call is a trap. */

import { readFileSync } from "node:fs";
import { Instance } from "../src/engine/instance";

const HEADER_BYTES = 8;
const CODE_SECTION = 10;
const [UNREACHABLE, END, I32_STORE8, I32_CONST] = [0x00, 0x0b, 0x3a, 0x41];

export async function starterOf(code: Buffer): Promise<Buffer> {
  const isCalled = await profile(code);
  return withBodies(code, (body, index) => (isCalled[index] ? body : Buffer.of(0, UNREACHABLE, END)));
}

/** Each function marks a byte of its own, at the far end of the stack of variables. */
async function profile(code: Buffer): Promise<Uint8Array> {
  const marked = withBodies(code, (body, index) => {
    const reader = new Reader(body);
    // Each group of locals is a count and a type.
    for (let groups = 2 * reader.number(); groups > 0; groups--) reader.number();
    const mark = Buffer.of(I32_CONST, 0, I32_CONST, 1, I32_STORE8, 0, ...leb128(index));
    return Buffer.concat([body.subarray(0, reader.at), mark, body.subarray(reader.at)]);
  });
  const instance = new Instance(new WebAssembly.Module(new Uint8Array(marked)));
  // On a slow machine there is progress to tell of, so here time flies.
  let now = 0;
  performance.now = () => (now += 100);
  for (const request of openingRequests()) {
    const answer = await instance.call(JSON.stringify(request), () => {});
    if (!answer.startsWith('{"reply"')) throw new Error(`the opening example fails: ${answer}`);
  }
  return new Uint8Array(instance.exports.memory.buffer);
}

/** What the page asks of the engine when it is first opened. */
function openingRequests(): object[] {
  const [name, source] = ["welcome.kal", readFileSync("src/opening.kal", "utf8")];
  const text = { name, source, files: { [name]: source } };
  const prompt = { ...text, name: "input", source: "" };
  return [
    { method: "run.style" },
    { method: "run.start", limits: { seconds: 1e9, bytes: 1 << 30 } },
    // The prover, which the last statement needs, would take the starter past its size.
    { method: "run.enter", ...text, only: [0, 1, 2, 3] },
    { method: "analysis.inspect", ...text },
    { method: "analysis.inspect", ...prompt, after: [] },
    { method: "analysis.inspect", ...prompt, after: [[name, source]] },
  ];
}

function withBodies(code: Buffer, change: (body: Buffer, index: number) => Buffer): Buffer {
  const sized = (bytes: Buffer) => [Buffer.from(leb128(bytes.length)), bytes];
  const sections = new Reader(code, HEADER_BYTES);
  for (;;) {
    const [id, start, section] = [sections.number(), sections.at, new Reader(sections.sized())];
    if (id !== CODE_SECTION) continue;
    const count = section.number();
    const bodies = Array.from({ length: count }, (_, index) => sized(change(section.sized(), index)));
    const changed = Buffer.concat([Buffer.from(leb128(count)), ...bodies.flat()]);
    return Buffer.concat([code.subarray(0, start), ...sized(changed), code.subarray(sections.at)]);
  }
}

function leb128(number: number): number[] {
  return number < 128 ? [number] : [(number % 128) + 128, ...leb128(number >> 7)];
}

class Reader {
  constructor(
    private readonly bytes: Buffer,
    public at = 0,
  ) {}

  number(): number {
    const byte = this.bytes.readUint8(this.at++);
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }

  /** Bytes that follow their count. */
  sized(): Buffer {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}
