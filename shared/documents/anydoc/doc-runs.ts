// The runs of a .doc and their properties. The offsets and codes are those of [MS-DOC].
import { range } from '../../numbers.ts';

const PAGE_BYTES = 512;
export const PROPERTY = {
  deleted: 0x0800,
  inserted: 0x0801,
  struck: 0x0837,
  hidden: 0x083c,
  highlight: 0x2a0c,
  colour: 0x6870,
  oldColour: 0x2a42,
  oldShading: 0x4866,
  style: 0x4a30,
  shading: 0xca71,
  raised: 0x2a48,
  shifted: 0x4845,
  struckTwice: 0x2a53,
  font: 0x4a4f,
  symbol: 0x6a09,
  dataPlace: 0x6a03,
};
/** By a property's top three bits. With 6, its first byte gives its length. */
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];

/** Text that is formatted alike: its place in the main stream, and each property with its code in front. */
export interface Run {
  start: number;
  end: number;
  properties: Map<number, Buffer>;
}

/** The stretches of text that a list of pages describes, each with the bytes of its formatting. */
function* stretchesIn(main: Buffer, pageList: Buffer, entryBytes: number) {
  const pageCount = (pageList.length - 4) / 8;
  for (const index of range(1, pageCount)) {
    const page = main.subarray(pageList.readUInt32LE(4 * (pageCount + index)) * PAGE_BYTES);
    const count = page.readUInt8(PAGE_BYTES - 1);
    for (const at of range(0, count - 1)) {
      const offset = 2 * page.readUInt8(4 * (count + 1) + entryBytes * at);
      const formatting = page.subarray(offset, offset && PAGE_BYTES);
      yield { start: page.readUInt32LE(4 * at), end: page.readUInt32LE(4 * at + 4), formatting };
    }
  }
}

export function* runsOf(main: Buffer, pageList: Buffer): Generator<Run> {
  for (const { start, end, formatting } of stretchesIn(main, pageList, 1)) {
    const properties = new Map<number, Buffer>();
    let rest = formatting.subarray(1, 1 + (formatting[0] ?? 0));
    for (
      ;
      rest.length > 2;
      rest = rest.subarray(2 + (OPERAND_BYTES[rest.readUInt16LE() >> 13] || 1 + rest.readUInt8(2)))
    )
      properties.set(rest.readUInt16LE(), rest);
    yield { start, end, properties };
  }
}

/** Each paragraph as a run whose only property is its style. The style follows a length of one byte, or of two. */
export function* paragraphsOf(main: Buffer, pageList: Buffer): Generator<Run> {
  for (const { start, end, formatting } of stretchesIn(main, pageList, 13)) {
    const style = Buffer.concat([Buffer.alloc(2), formatting.subarray(formatting[0] ? 1 : 2)], 4);
    yield { start, end, properties: new Map([[PROPERTY.style, style]]) };
  }
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: These characters enclose a field's code.
const FIELD_CODE = /\x13[^\x14\x15]*/g;

/** The text of each stretch of these runs, without the codes of its fields. */
export function passagesOf(runs: readonly Run[], textOf: (run: Run) => string): string[] {
  const joined = runs.map((run, index) => (runs[index - 1]?.end === run.start ? '' : '\0') + textOf(run)).join('');
  return joined
    .split('\0')
    .map((passage) => passage.replace(FIELD_CODE, '').replace(/\p{Cc}/gu, ' '))
    .filter((passage) => passage.trim());
}
