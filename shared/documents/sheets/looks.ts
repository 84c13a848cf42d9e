// What SheetJS does not report of a sheet, and yet changes its meaning, such as which cells are struck out or hidden.
import { range } from '../../numbers.ts';
import { openOpenDocument, stylesIn } from '../anydoc/open-document.ts';
import { isWarningRed } from '../colours.ts';
import { openContainer, openZip } from '../container.ts';
import { createLengthMeter } from '../length-limit.ts';
import { locked } from '../refusals.ts';

/** Rows and columns count from 0. What is left out, SheetJS knows itself. */
export interface SheetLook {
  /** By address, such as "B7". */
  struck: Set<string>;
  isHidden?: boolean;
  hiddenRows?: number[];
  hiddenColumns?: number[];
}

export interface WorkbookLook {
  sheets: SheetLook[];
  /** Some of its text is struck out, or may be, that `struck` does not list. */
  strikesMore: boolean;
  /** The RGB of its cells' fills, where SheetJS does not report them. */
  fills: string[];
  hasRedLetters: boolean;
  /** Pictures, charts, text boxes or tick boxes lie over its cells. */
  hasDrawings: boolean;
}

const capturesOf = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, found = '']) => found);

type AddressOf = (row: number, column: number) => string;

/** The record types of [MS-XLS]. */
const RECORD = {
  password: 0x2f,
  font: 0x31,
  style: 0xe0,
  sheetEntry: 0x85,
  numbers: 0xbd,
  object: 0x5d,
  strings: 0xfc,
  more: 0x3c,
};
const CELL_RECORDS = [0x06, 0xfd, 0x203, 0x204, 0x205, 0x27e];
const STRUCK = 0x08;
/** The palette has its plain red twice. */
const REDS = [2, 10];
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
    const fills = capturesOf(xml, /<(?:\w+:)?Interior [^<>]{0,200}?:Color="([^"]*)"/g);
    const hasRedLetters = capturesOf(xml, /<(?:\w+:)?Font [^<>]{0,200}?:Color="([^"]*)"/g).some(isWarningRed);
    const strikesMore = /StrikeThrough="1"|<(?:html:)?S>/.test(xml);
    // This format has no place for pictures or charts.
    return { sheets: [], strikesMore, fills, hasRedLetters, hasDrawings: false };
  }
  const container = await openContainer(bytes);
  // Excel 95 has the second name.
  const stream = container.stream('Workbook') ?? container.stream('Book') ?? Buffer.alloc(0);
  const fonts: { isStruck: boolean; isRed: boolean }[] = [];
  const styles: ((typeof fonts)[number] | undefined)[] = [];
  let [hasRedLetters, hasDrawings] = [false, false];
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
    if (type === RECORD.font) fonts.push({ isStruck: (word(1) & STRUCK) !== 0, isRed: REDS.includes(word(2)) });
    // No font has the number 4.
    if (type === RECORD.style) styles.push(fonts[word(0) < 4 ? word(0) : word(0) - 1]);
    if (type === RECORD.sheetEntry) sheetAt.set(stream.readUInt32LE(at + 4), { struck: new Set() });
    if (type === RECORD.object && sheet && !PLAIN_OBJECTS.includes(word(2))) hasDrawings = true;
    const cells = type === RECORD.numbers ? (word(-1) - 6) / 6 : Number(CELL_RECORDS.includes(type));
    for (let cell = 0; cell < cells; cell++) {
      const font = styles[word(2 + 3 * cell)];
      if (font?.isRed) hasRedLetters = true;
      if (font?.isStruck) sheet?.struck.add(addressOf(word(0), word(1) + cell));
    }
  }
  const strikesMore = fonts.some(({ isStruck }) => isStruck) && hasRichString(strings);
  return { sheets: [...sheetAt.values()], strikesMore, fills: [], hasRedLetters, hasDrawings };
}

/** The record types of [MS-XLSB]. */
const BINARY_RECORD = { font: 43, fill: 45 };

export function xlsbLooks(file: Uint8Array): WorkbookLook {
  // SheetJS sets no limit on what a zip unfolds into, and this does.
  const zip = openZip(file);
  const hasDrawings = zip.names.some((name) => /^xl\/drawings\/[^/]*\.xml$/.test(name));
  const styles = Buffer.from(zip.bytes('xl/styles.bin') ?? []);
  const look: WorkbookLook = { sheets: [], strikesMore: false, fills: [], hasRedLetters: false, hasDrawings };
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
    if (type === BINARY_RECORD.font) look.hasRedLetters ||= isWarningRed(styles.toString('hex', at + 16, at + 19));
    if (type === BINARY_RECORD.fill) look.fills.push(styles.toString('hex', at + 8, at + 11));
    at += length;
  }
  return look;
}

const SHEET_TAG = /<table:(table|table-column|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>/g;
/** A file spells out its empty rows and columns to the sheet's very end, and nothing that long holds data. */
const LONGEST_REPEAT = 1000;

/** Also gives each cell its column's style and a paragraph, or SheetJS would miss its number format or its value. */
export function odsLooks(file: Uint8Array, addressOf: AddressOf): WorkbookLook & { bytes: Uint8Array } {
  const { zip, content } = openOpenDocument(file);
  const styleOf = stylesIn(zip.text('styles.xml'), content);
  const isStruck = (style?: string) => (styleOf(style)['style:text-line-through-style'] ?? 'none') !== 'none';
  const measure = createLengthMeter();
  const isRed = (style?: string) => isWarningRed(styleOf(style)['fo:color']);
  const spanStyles = capturesOf(content, /<text:span text:style-name="([^"]*)"/g);
  let hasRedLetters = spanStyles.some(isRed);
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
      looks.push({ struck: new Set(), isHidden: !isShown, hiddenRows: [], hiddenColumns: [] });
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
      if (!attributes.includes('office:value-type')) return tag;
      measure(count * rowCount);
      const style = get('style-name') ?? columnStyles[first];
      hasRedLetters ||= isRed(style);
      if (isStruck(style)) {
        for (const at of range(row, row + rowCount - 1))
          for (const cell of from(first)) look?.struck.add(addressOf(at, cell));
      }
      const opening = style && !get('style-name') ? `table:${name} table:style-name="${style}"` : `table:${name}`;
      return `<${opening}${attributes.replace(/\/$/, `><text:p></text:p></table:${name}`)}>`;
    }
    return tag;
  });
  return {
    bytes: zip.saveWith({ 'content.xml': styled }),
    sheets: looks,
    strikesMore: spanStyles.some(isStruck),
    hasRedLetters,
    hasDrawings: /<draw:(?:frame|custom-shape|control)\b/.test(content),
    fills: capturesOf(content, /<style:table-cell-properties [^<>]*?fo:background-color="([^"]*)"/g),
  };
}
