// anydoc ignores most formatting of a .doc, so "within 30 75 days" would read 3075, and 50 µg would read 50 mg.
// These runs are mended in a copy of the file, byte for byte. The offsets and codes are those of [MS-DOC].
import WordExtractor from 'word-extractor';
import { range } from '../../numbers.ts';
import { aside } from '../blocks.ts';
import { colourOf, isSignal, isWarningRed } from '../colours.ts';
import { openContainer } from '../container.ts';
import { decode } from '../decode.ts';
import { hiddenText, quoted } from '../marks.ts';
import { damaged, locked, tooOld } from '../refusals.ts';
import { inFont, isSymbolFont } from '../symbol-fonts.ts';
import type { Prepared } from './prepared.ts';

/** Where the file's header has each field. A table's offset is followed by its length. */
const HEADER = { version: 0x02, flags: 0x0a, runPages: 0xfa, fonts: 0x112, pieces: 0x1a2 };
const FLAGS = { encrypted: 0x100, secondTable: 0x200 };
const WORD_97 = 0xc1;
const PAGE_BYTES = 512;
const PROPERTY = {
  deleted: 0x0800,
  inserted: 0x0801,
  struck: 0x0837,
  hidden: 0x083c,
  highlight: 0x2a0c,
  colour: 0x6870,
  shading: 0xca71,
  raised: 0x2a48,
  shifted: 0x4845,
  struckTwice: 0x2a53,
  font: 0x4a4f,
  symbol: 0x6a09,
};
/** By a property's top three bits. With 6, its first byte gives its length. */
const OPERAND_BYTES = [1, 1, 2, 4, 2, 2, 0, 3];
const RAISED = new Map(Array.from('0123456789+-−', (plain, index) => [plain, '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻'[index]]));

// biome-ignore lint/suspicious/noControlCharactersInRegex: These characters enclose a field's code.
const FIELD_CODE = /\x13[^\x14\x15]*/g;

const TRACKED =
  '[This .doc has tracked changes, not yet accepted. What they delete is struck out, and what they add is not marked.]';
const HIGHLIGHTED = '[The highlighted and red passages of this .doc are not marked here, but listed at its end.]';
const FILLED = '[Not kept: the colours of the cells in the tables of this .doc. A .docx would keep them.]';
const NOT_MENDED =
  '[Some symbols or raised figures of this .doc read as ordinary characters: 10⁶ may read 106. A .docx would keep them.]';

/** Text that is formatted alike: its place in the main stream, and each property with its code in front. */
interface Run {
  start: number;
  end: number;
  properties: Map<number, Buffer>;
}

function* runsOf(main: Buffer, pageList: Buffer): Generator<Run> {
  const pageCount = (pageList.length - 4) / 8;
  for (const index of range(1, pageCount)) {
    const page = main.subarray(pageList.readUInt32LE(4 * (pageCount + index)) * PAGE_BYTES);
    const count = page.readUInt8(PAGE_BYTES - 1);
    for (const run of range(0, count - 1)) {
      const offset = 2 * page.readUInt8(4 * (count + 1) + run);
      const properties = new Map<number, Buffer>();
      let rest = page.subarray(offset + 1, offset && offset + 1 + page.readUInt8(offset));
      for (
        ;
        rest.length > 2;
        rest = rest.subarray(2 + (OPERAND_BYTES[rest.readUInt16LE() >> 13] || 1 + rest.readUInt8(2)))
      )
        properties.set(rest.readUInt16LE(), rest);
      yield { start: page.readUInt32LE(4 * run), end: page.readUInt32LE(4 * run + 4), properties };
    }
  }
}

/** Text is stored in pieces of one byte a character or two. This gives the width at a place in the main stream. */
function widthsOf(table: Buffer): (offset: number) => number {
  let list = table;
  while (list[0] === 1) list = list.subarray(3 + list.readUInt16LE(1));
  const count = (list.readUInt32LE(1) - 4) / 12;
  const narrow = range(0, count - 1).flatMap((piece) => {
    const place = list.readUInt32LE(5 + 4 * (count + 1) + 8 * piece + 2);
    const start = (place & 0x3fffffff) / 2;
    const length = list.readUInt32LE(9 + 4 * piece) - list.readUInt32LE(5 + 4 * piece);
    return place & 0x40000000 ? { start, end: start + length } : [];
  });
  return (offset) => (narrow.some(({ start, end }) => offset >= start && offset < end) ? 1 : 2);
}

function fontsOf(table: Buffer): string[] {
  const names = [];
  for (let rest = table.subarray(4); rest.length > 0; rest = rest.subarray(1 + rest.readUInt8())) {
    names.push(rest.toString('utf16le', 40, 1 + rest.readUInt8()).split('\0')[0] ?? '');
  }
  return names;
}

const isOn = ({ properties }: Run, code: number) => ((properties.get(code)?.[2] ?? 0) & 1) === 1;

function isHighlighted({ properties }: Run): boolean {
  const rgbAt = (code: number, offset: number) => properties.get(code)?.toString('hex', offset, offset + 3);
  return (
    Boolean(properties.get(PROPERTY.highlight)?.[2] || colourOf(rgbAt(PROPERTY.shading, 7))) ||
    isWarningRed(rgbAt(PROPERTY.colour, 2))
  );
}

/** The property that shades a row, and its length. Then each cell has two colours of four bytes, and a pattern. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: These are bytes.
const ROW_SHADING = /[\x0c\x12\x16\x70]\xd6.((?:...[\0\xff]...[\0\xff].\0){1,22})/gs;

function hasSignalFill(stream: Buffer | undefined): boolean {
  return Array.from(stream?.toString('latin1').matchAll(ROW_SHADING) ?? []).some(([row, cells = '']) => {
    const bytes = Buffer.from(cells, 'latin1');
    const count = row.charCodeAt(2) / 10;
    const isFilled = (cell: number) => isSignal(colourOf(bytes.toString('hex', 10 * cell + 4, 10 * cell + 7)));
    return Number.isInteger(count) && 10 * count <= bytes.length && range(0, count - 1).some(isFilled);
  });
}

/** The text of each stretch of these runs, without the codes of its fields. */
function passagesOf(runs: readonly Run[], textOf: (run: Run) => string): string[] {
  const joined = runs.map((run, index) => (runs[index - 1]?.end === run.start ? '' : '\0') + textOf(run)).join('');
  return joined
    .split('\0')
    .map((passage) => passage.replace(FIELD_CODE, '').replace(/\p{Cc}/gu, ' '))
    .filter((passage) => passage.trim());
}

/** What a person sees in place of each character of a run, where that is another. */
function lookOf(run: Run, fonts: readonly string[]): ((character: string) => string) | undefined {
  const symbol = run.properties.get(PROPERTY.symbol);
  const font = fonts[(symbol ?? run.properties.get(PROPERTY.font))?.readUInt16LE(2) ?? -1] ?? '';
  if (isOn(run, PROPERTY.hidden)) return () => ' ';
  if (symbol) return () => inFont(symbol.toString('utf16le', 4, 6), font);
  if (isSymbolFont(font)) return (character) => inFont(character, font);
  const isShiftedUp = (run.properties.get(PROPERTY.shifted)?.readInt16LE(2) ?? 0) > 0;
  if (isOn(run, PROPERTY.raised) || isShiftedUp) return (character) => RAISED.get(character) ?? character;
}

/** False if a character has no room where it stands. Codes below the space are the document's structure. */
function overwrite(text: Buffer, width: number, look: (character: string) => string): boolean {
  let fitted = true;
  for (let at = 0; at + width <= text.length; at += width) {
    const code = text.readUIntLE(at, width);
    const shown = code < 0x20 ? code : (look(String.fromCharCode(code)).replace('μ', 'µ').codePointAt(0) ?? code);
    if (shown < 256 ** width) text.writeUIntLE(shown, at, width);
    else fitted = false;
  }
  return fitted;
}

export async function prepareDoc(bytes: Uint8Array): Promise<Prepared> {
  const container = await openContainer(bytes);
  const main = container.stream('WordDocument');
  if (!main) throw damaged();
  const flags = main.readUInt16LE(HEADER.flags);
  if (flags & FLAGS.encrypted) throw locked();
  if (main.readUInt16LE(HEADER.version) < WORD_97) throw tooOld();
  const tables = container.stream(flags & FLAGS.secondTable ? '1Table' : '0Table');
  if (!tables) throw damaged();
  const tableAt = (field: number) =>
    tables.subarray(main.readUInt32LE(field)).subarray(0, main.readUInt32LE(field + 4));

  const fonts = fontsOf(tableAt(HEADER.fonts));
  const widthAt = widthsOf(tableAt(HEADER.pieces));
  let isTracked = false;
  let isMended = true;
  const runs = [...runsOf(main, tableAt(HEADER.runPages))];
  const textOf = ({ start, end }: Run) =>
    decode(main.subarray(start, end), widthAt(start) === 1 ? 'cp1252' : 'utf16le');
  // Hidden text is about to be blanked, and highlighted text to get its symbols.
  const hidden = passagesOf(
    runs.filter((run) => isOn(run, PROPERTY.hidden)),
    textOf,
  );
  for (const run of runs) {
    isTracked ||= isOn(run, PROPERTY.deleted) || isOn(run, PROPERTY.inserted);
    for (const code of [PROPERTY.deleted, PROPERTY.struckTwice]) {
      if (isOn(run, code)) run.properties.get(code)?.writeUInt16LE(PROPERTY.struck);
    }
    const look = lookOf(run, fonts);
    if (look && !overwrite(main.subarray(run.start, run.end), widthAt(run.start), look)) isMended = false;
  }

  const highlighted = passagesOf(runs.filter(isHighlighted), textOf);

  // The properties of a wide row are kept apart, with the pictures.
  const isFilled = [main, container.stream('Data')].some(hasSignalFill);

  const mended = container.save();
  // anydoc reads only the running text and its footnotes.
  const others = await new WordExtractor().extract(mended);
  return {
    bytes: mended,
    after: [
      ...aside('Text boxes', others.getTextboxes()),
      ...aside('Comments', others.getAnnotations()),
      ...aside('Headers and footers', others.getHeaders()),
      ...highlighted.flatMap((passage) => aside('Highlighted', quoted(passage))),
      ...hidden.flatMap(hiddenText),
    ],
    notice: [isTracked && TRACKED, !isMended && NOT_MENDED, highlighted.length > 0 && HIGHLIGHTED, isFilled && FILLED]
      .filter(Boolean)
      .join('\n'),
  };
}
