// What SheetJS does not report of a sheet, and yet changes its meaning, such as which cells are struck out, coloured or hidden.
import { range } from '../../numbers.ts';
import { openOpenDocument, stylesIn } from '../anydoc/open-document.ts';
import { fillColour, inkColour, isWhite } from '../colours.ts';
import { openContainer, openZip } from '../container.ts';
import { createLengthMeter } from '../length-limit.ts';
import { paletteColour } from '../office/theme.ts';
import { locked } from '../refusals.ts';
import { type CellLook, inkOfCell } from './cell-looks.ts';
import { withPlainFormats } from './ods-formats.ts';

/** Rows and columns count from 0. What is left out, SheetJS knows itself. */
export interface SheetLook {
  /** By address, such as "B7". */
  cells: Map<string, CellLook>;
  isHidden?: boolean;
  hiddenRows?: number[];
  hiddenColumns?: number[];
}

export interface WorkbookLook {
  sheets: SheetLook[];
  /** Some of its text is struck out, or may be, that `cells` does not list. */
  strikesMore: boolean;
  /** Likewise for colours. */
  coloursMore: boolean;
  /** Pictures, charts, text boxes or tick boxes lie over its cells. */
  hasDrawings: boolean;
}

const capturesOf = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, found = '']) => found);

const isPlain = ({ struck, fill, ink, white }: CellLook) => !struck && !fill && !ink && !white;

type AddressOf = (row: number, column: number) => string;

/** The record types of [MS-XLS]. */
const RECORD = {
  password: 0x2f,
  font: 0x31,
  style: 0xe0,
  sheetEntry: 0x85,
  numbers: 0xbd,
  blanks: 0xbe,
  palette: 0x92,
  rule: 0x1b0,
  object: 0x5d,
  strings: 0xfc,
  more: 0x3c,
};
const CELL_RECORDS = [0x06, 0xfd, 0x201, 0x203, 0x204, 0x205, 0x27e];
const STRUCK = 0x08;
/** Every comment is an object, and so is the button of every filter. */
const PLAIN_OBJECTS = [0x19, 0x14];

const STRING = { wide: 1, phonetic: 4, rich: 8 };

/** Whether any shared string changes its font part way. A string may go on in the next record, after a byte of flags. */
function hasRichString(records: readonly Buffer[]): boolean {
  let [characters, extra] = [0, 8];
  for (const record of records) {
    let at = characters > 0 ? 1 : 0;
    let flags = record[0] ?? 0;
    for (;;) {
      const width = flags & STRING.wide ? 2 : 1;
      const taken = Math.min(characters, Math.max(0, Math.floor((record.length - at) / width)));
      const skipped = taken < characters ? 0 : Math.min(extra, record.length - at - taken * width);
      [characters, extra, at] = [characters - taken, extra - skipped, at + taken * width + skipped];
      if (characters > 0 || at + 3 > record.length) break;
      [characters, flags] = [record.readUInt16LE(at), record.readUInt8(at + 2)];
      if (flags & STRING.rich) return true;
      const isPhonetic = flags & STRING.phonetic && at + 7 <= record.length;
      [extra, at] = isPhonetic ? [record.readUInt32LE(at + 3), at + 7] : [0, at + 3];
    }
  }
  return false;
}

export async function xlsLooks(bytes: Uint8Array, addressOf: AddressOf): Promise<WorkbookLook> {
  // SheetJS also reads Excel's XML.
  if (bytes[0] !== 0xd0) {
    const xml = Buffer.from(bytes).toString('latin1');
    const coloursOf = (tag: string) =>
      capturesOf(xml, new RegExp(`<(?:\\w+:)?${tag} [^<>]{0,200}?:Color="([^"]*)"`, 'g'));
    const coloursMore =
      coloursOf('Interior').some(fillColour) ||
      coloursOf('Font').some((rgb) => inkColour(rgb) ?? isWhite(rgb)) ||
      xml.includes('<ConditionalFormatting');
    const strikesMore = /StrikeThrough="1"|<(?:html:)?S>/.test(xml);
    // This format has no place for pictures or charts.
    return { sheets: [], strikesMore, coloursMore, hasDrawings: false };
  }
  const container = await openContainer(bytes);
  // Excel 95 has the second name.
  const stream = container.stream('Workbook') ?? container.stream('Book') ?? Buffer.alloc(0);
  const fonts: { struck: boolean; colour: number; isUnderlined: boolean }[] = [];
  const styles: { font?: (typeof fonts)[number]; fill?: number }[] = [];
  let palette: Buffer | undefined;
  const rgbOf = (index = -1) =>
    palette && index >= 8 ? palette.toString('hex', 4 * (index - 8), 4 * (index - 8) + 3) : paletteColour(index);
  const inkOf = (font?: (typeof fonts)[number]) => font && inkOfCell(rgbOf(font.colour), font.isUnderlined);
  const looks: CellLook[] = [];
  const lookOf = (style: number) => {
    const { font, fill } = styles[style] ?? {};
    looks[style] ??= {
      struck: font?.struck,
      ink: inkOf(font),
      fill: fillColour(rgbOf(fill)),
      white: isWhite(rgbOf(font?.colour)),
    };
    return looks[style];
  };
  let [hasRules, hasDrawings] = [false, false];
  const sheetAt = new Map<number, SheetLook>();
  const strings: Buffer[] = [];
  let sheet: SheetLook | undefined;
  let isInStrings = false;
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const word = (index: number) => stream.readUInt16LE(at + 4 + 2 * index);
    const type = stream.readUInt16LE(at);
    sheet = sheetAt.get(at) ?? sheet;
    isInStrings = type === RECORD.strings || (isInStrings && type === RECORD.more);
    if (isInStrings) strings.push(stream.subarray(at + 4, at + 4 + word(-1)));
    if (type === RECORD.password) throw locked();
    if (type === RECORD.font)
      fonts.push({ struck: (word(1) & STRUCK) !== 0, colour: word(2), isUnderlined: Boolean(stream[at + 14]) });
    if (type === RECORD.palette) palette = stream.subarray(at + 6, at + 4 + word(-1));
    if (type === RECORD.rule) hasRules = true;
    if (type === RECORD.style) {
      // Excel 95 has a shorter record, with the pattern after the colours.
      const [colours, pattern] = word(-1) < 20 ? [word(4), word(5) & 0x3f] : [word(9), word(8) >> 10];
      // No font has the number 4.
      styles.push({ font: fonts[word(0) < 4 ? word(0) : word(0) - 1], fill: pattern ? colours & 0x7f : undefined });
    }
    if (type === RECORD.sheetEntry) sheetAt.set(stream.readUInt32LE(at + 4), { cells: new Map() });
    if (type === RECORD.object && sheet && !PLAIN_OBJECTS.includes(word(2))) hasDrawings = true;
    // In words: how much of the record each of its cells takes.
    const step = type === RECORD.numbers ? 3 : 1;
    const isSeveral = type === RECORD.numbers || type === RECORD.blanks;
    const cells = isSeveral ? (word(-1) - 6) / (2 * step) : Number(CELL_RECORDS.includes(type));
    for (let cell = 0; cell < cells; cell++) {
      const look = lookOf(word(2 + step * cell));
      if (!isPlain(look)) sheet?.cells.set(addressOf(word(0), word(1) + cell), look);
    }
  }
  const isRich = hasRichString(strings);
  return {
    sheets: [...sheetAt.values()],
    strikesMore: isRich && fonts.some(({ struck }) => struck),
    coloursMore: hasRules || (isRich && fonts.some(inkOf)),
    hasDrawings,
  };
}

/** The record types of [MS-XLSB]. */
const BINARY_RECORD = { font: 43, fill: 45, ruleFormat: 507 };

export function xlsbLooks(file: Uint8Array): WorkbookLook {
  // SheetJS sets no limit on what a zip unfolds into, and this does.
  const zip = openZip(file);
  const hasDrawings = zip.names.some((name) => /^xl\/drawings\/[^/]*\.xml$/.test(name));
  const styles = Buffer.from(zip.bytes('xl/styles.bin') ?? []);
  const look: WorkbookLook = { sheets: [], strikesMore: false, coloursMore: false, hasDrawings };
  let at = 0;
  /** Seven bits a byte, the lowest first. */
  const nextNumber = () => {
    let number = 0;
    for (let shift = 0, byte = 0x80; byte & 0x80 && shift < 28; shift += 7) {
      byte = styles[at++] ?? 0;
      number |= (byte & 0x7f) << shift;
    }
    return number;
  };
  while (at < styles.length) {
    const [type, length] = [nextNumber(), nextNumber()];
    if (type === BINARY_RECORD.font && (styles[at + 2] ?? 0) & STRUCK) look.strikesMore = true;
    const rgbAt = (offset: number) => styles.toString('hex', at + offset, at + offset + 3);
    const isSolidFill = type === BINARY_RECORD.fill && styles[at] === 1 && fillColour(rgbAt(8));
    const isInk = type === BINARY_RECORD.font && (inkOfCell(rgbAt(16), Boolean(styles[at + 8])) ?? isWhite(rgbAt(16)));
    if (isSolidFill || isInk || type === BINARY_RECORD.ruleFormat) look.coloursMore = true;
    at += length;
  }
  return look;
}

const SHEET_TAG = /<table:(table|table-column|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>/g;
/** A file spells out its empty rows and columns to the sheet's very end, and nothing that long holds data. */
const LONGEST_REPEAT = 1000;
/** Further right, the fill of empty cells is a band that runs to the sheet's edge. */
const LAST_FILLED_COLUMN = 250;

/** Also gives each cell its column's style and a paragraph, or SheetJS would miss its number format or its value. */
export function odsLooks(file: Uint8Array, addressOf: AddressOf): WorkbookLook & { bytes: Uint8Array } {
  const { zip, content } = openOpenDocument(file);
  const styles = zip.text('styles.xml');
  const styleOf = stylesIn(styles, content);
  const known = new Map<string | undefined, CellLook>();
  const lookOf = (style?: string): CellLook => {
    const { fill, 'fo:color': letters, ...others } = styleOf(style);
    const hasLine = (kind: string) =>
      (others[`style:text-${kind}-style`] ?? others[`style:text-${kind}-type`] ?? 'none') !== 'none';
    return {
      struck: hasLine('line-through'),
      fill: fillColour(fill),
      ink: inkOfCell(letters, hasLine('underline')),
      white: isWhite(letters),
    };
  };
  const measure = createLengthMeter();
  const spanLooks = [...new Set(capturesOf(content, /<text:span text:style-name="([^"]*)"/g))].map(lookOf);
  const looks: Required<SheetLook>[] = [];
  let columnStyles: (string | undefined)[] = [];
  let [row, rowCount, column] = [0, 0, 0];

  const styled = content.replace(SHEET_TAG, (tag, name: string, attributes: string) => {
    const get = (key: string) => attributes.split(` table:${key}="`, 2)[1]?.split('"', 1)[0];
    const count = Number(get(name === 'table-row' ? 'number-rows-repeated' : 'number-columns-repeated') ?? 1);
    const from = (first: number) => range(first, first + Math.min(count, LONGEST_REPEAT) - 1);
    const isHidden = (get('visibility') ?? 'visible') !== 'visible';
    const look = looks.at(-1);
    if (name === 'table') {
      const isShown = styleOf(get('style-name'))['table:display'] !== 'false';
      looks.push({ cells: new Map(), isHidden: !isShown, hiddenRows: [], hiddenColumns: [] });
      [row, rowCount, columnStyles] = [0, 0, []];
    } else if (name === 'table-column') {
      if (isHidden) look?.hiddenColumns.push(...from(columnStyles.length));
      columnStyles.push(...from(0).map(() => get('default-cell-style-name')));
    } else if (name === 'table-row') {
      [row, rowCount, column] = [row + rowCount, count, 0];
      if (isHidden) look?.hiddenRows.push(...from(row));
    } else {
      const first = column;
      column += count;
      const isEmpty = !attributes.includes('office:value-type');
      if (isEmpty && (rowCount > 1 || column > LAST_FILLED_COLUMN)) return tag;
      if (!isEmpty) measure(count * rowCount);
      const style = get('style-name') ?? columnStyles[first];
      const own = known.get(style) ?? lookOf(style);
      known.set(style, own);
      if (isEmpty ? own.fill : !isPlain(own)) {
        for (const at of range(row, row + rowCount - 1))
          for (const cell of from(first)) look?.cells.set(addressOf(at, cell), own);
      }
      if (isEmpty) return tag;
      const opening = style && !get('style-name') ? `table:${name} table:style-name="${style}"` : `table:${name}`;
      return `<${opening}${attributes.replace(/\/$/, `><text:p></text:p></table:${name}`)}>`;
    }
    return tag;
  });
  return {
    bytes: zip.saveWith({
      'content.xml': withPlainFormats(styled),
      ...(styles && { 'styles.xml': withPlainFormats(styles) }),
    }),
    sheets: looks,
    strikesMore: spanLooks.some(({ struck }) => struck),
    coloursMore: spanLooks.some(({ ink }) => ink) || /:conditional-format |<style:map [^<>]*cell-content/.test(content),
    hasDrawings: /<draw:(?:frame|custom-shape|control)\b/.test(content),
  };
}
