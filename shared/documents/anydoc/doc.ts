// anydoc ignores most formatting of a .doc, so "within 30 75 days" would read 3075, and 50 µg would read 50 mg.
// These runs are mended in a copy of the file, byte for byte. The offsets and codes are those of [MS-DOC].
import WordExtractor from 'word-extractor';
import { range } from '../../numbers.ts';
import { aside } from '../blocks.ts';
import { openContainer } from '../container.ts';
import { decode } from '../decode.ts';
import { hiddenText } from '../marks.ts';
import { damaged, locked, tooOld } from '../refusals.ts';
import { markedText, PLAIN, plainText } from '../spans.ts';
import { inFont, isSymbolFont } from '../symbol-fonts.ts';
import { colouredPassages, hasFilledCells, styleColoursOf } from './doc-colours.ts';
import { spellFields } from './doc-fields.ts';
import { PROPERTY, paragraphsOf, passagesOf, type Run, runsOf } from './doc-runs.ts';
import { type Prepared, raisedCharacter } from './prepared.ts';

/** Where the file's header has each field. A table's offset is followed by its length. */
const HEADER = {
  version: 0x02,
  flags: 0x0a,
  styles: 0xa2,
  runPages: 0xfa,
  paragraphPages: 0x102,
  fonts: 0x112,
  pieces: 0x1a2,
};
const FLAGS = { encrypted: 0x100, secondTable: 0x200 };
const WORD_97 = 0xc1;
const SHIFTS = [undefined, 'raised', 'lowered'] as const;

const TRACKED =
  '[This .doc has tracked changes, not yet accepted. What they delete is struck out, and what they add is not marked.]';
const HIGHLIGHTED = '[The highlighted and coloured passages of this .doc are not marked here, but listed at its end.]';
const FILLED = '[Not kept: the colours of the cells in the tables of this .doc. A .docx would keep them.]';
const NOT_MENDED =
  '[Some symbols or raised figures of this .doc read as ordinary characters: 10⁶ may read 106. A .docx would keep them.]';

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

/** What a person sees in place of each character of a run, where that is another. */
function lookOf(run: Run, fonts: readonly string[]): ((character: string) => string) | undefined {
  const symbol = run.properties.get(PROPERTY.symbol);
  const font = fonts[(symbol ?? run.properties.get(PROPERTY.font))?.readUInt16LE(2) ?? -1] ?? '';
  if (isOn(run, PROPERTY.hidden)) return () => ' ';
  if (symbol) return () => inFont(symbol.toString('utf16le', 4, 6), font);
  if (isSymbolFont(font)) return (character) => inFont(character, font);
  const isShiftedUp = (run.properties.get(PROPERTY.shifted)?.readInt16LE(2) ?? 0) > 0;
  if (isOn(run, PROPERTY.raised) || isShiftedUp) return raisedCharacter;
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

/** Whether a run that is still raised or lowered would have a mark in another format, as in 2ⁿ. */
function needsMark(runs: readonly Run[], index: number, textOf: (run: Run) => string): boolean {
  const shift = SHIFTS[runs[index]?.properties.get(PROPERTY.raised)?.[2] ?? 0];
  if (!shift) return false;
  const near = runs.slice(Math.max(0, index - 1), index + 2);
  const spans = near.map((run) => ({ text: textOf(run), look: run === runs[index] ? { shift } : PLAIN }));
  return markedText(spans) !== plainText(spans);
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
  const data = container.stream('Data');
  const choices = spellFields(main, data, runs, widthAt);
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

  isMended &&= !runs.some((_, index) => needsMark(runs, index, textOf));

  const styleColours = styleColoursOf(tableAt(HEADER.styles));
  const paragraphs = [...paragraphsOf(main, tableAt(HEADER.paragraphPages))];
  const highlighted = [runs, paragraphs].flatMap((some) => colouredPassages(some, textOf, styleColours));
  const isFilled = hasFilledCells(main, data);

  const mended = container.save();
  // anydoc reads only the running text and its footnotes.
  const others = await new WordExtractor().extract(mended);
  return {
    bytes: mended,
    after: [
      ...aside('Text boxes', others.getTextboxes()),
      ...aside('Comments', others.getAnnotations()),
      ...aside('Headers and footers', others.getHeaders()),
      ...choices,
      ...highlighted,
      ...hidden.flatMap(hiddenText),
    ],
    notice: [isTracked && TRACKED, !isMended && NOT_MENDED, highlighted.length > 0 && HIGHLIGHTED]
      .filter(Boolean)
      .join('\n'),
    tableNotice: isFilled ? FILLED : undefined,
  };
}
