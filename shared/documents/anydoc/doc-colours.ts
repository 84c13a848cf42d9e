// The colours of a .doc. They cannot be marked in place, since its text has no room to grow.
import { range } from '../../numbers.ts';
import { aside, type Block, paragraph } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { mainInk } from '../colour-rules.ts';
import { fillColour, isSignal, markerColour, YELLOW } from '../colours.ts';
import { inWhite, quoted } from '../marks.ts';
import type { Look } from '../spans.ts';
import { PROPERTY, passagesOf, type Run } from './doc-runs.ts';
import { lookOfColours } from './prepared.ts';

const USERS_STYLE = 0xffe;

/** The colours of Word 97, by their number. */
const PALETTE = `auto 000000 0000ff 00ffff 00ff00 ff00ff ff0000 ffff00 ffffff 000080 008080 008000 800080 800000 808000
  808080 c0c0c0`.split(/\s+/);

/** The shading of Word 97 has the colour of its pattern, that of its ground, and the pattern's number. */
function oldShadingOf(shading = 0): string | undefined {
  const pattern = shading >> 10;
  if (pattern === 1) return PALETTE[shading & 31];
  const ground = (shading >> 5) & 31;
  // Black dots on no ground look grey.
  return ground === 0 && pattern > 1 && pattern < 63 ? 'grey' : PALETTE[ground];
}

/** The RGB of the letters of each style, by its number. Word's own styles, such as headings, are design. */
export function styleColoursOf(table: Buffer): (string | undefined)[] {
  const entries: Buffer[] = [];
  for (let rest = table; rest.length >= 2; rest = rest.subarray(2 + rest.readUInt16LE())) {
    entries.push(rest.subarray(2, 2 + rest.readUInt16LE()));
  }
  // The first entry is the table's header.
  return entries.slice(1).map((style) => {
    const at = style.indexOf(Buffer.of(PROPERTY.colour & 0xff, PROPERTY.colour >> 8));
    return at >= 0 && (style.readUInt16LE() & 0xfff) === USERS_STYLE
      ? style.toString('hex', at + 2, at + 5)
      : undefined;
  });
}

function coloursOf({ properties }: Run, styleColours: readonly (string | undefined)[]): Look {
  const rgbAt = (code: number, offset: number) => properties.get(code)?.toString('hex', offset, offset + 3);
  const byteOf = (code: number) => properties.get(code)?.[2] ?? 0;
  const wordOf = (code: number) => properties.get(code)?.readUInt16LE(2);
  const old = byteOf(PROPERTY.oldColour);
  const letters = rgbAt(PROPERTY.colour, 2) ?? (old ? PALETTE[old] : styleColours[wordOf(PROPERTY.style) ?? -1]);
  // The fourth byte of a colour says that there is none.
  const isClear = properties.get(PROPERTY.shading)?.[10];
  const { highlight, ink, white } = lookOfColours(
    letters,
    isClear ? '' : (rgbAt(PROPERTY.shading, 7) ?? oldShadingOf(wordOf(PROPERTY.oldShading))),
  );
  const marker = byteOf(PROPERTY.highlight);
  return { highlight: marker ? (markerColour(PALETTE[marker]) ?? YELLOW) : highlight, ink, white };
}

/** A note for each passage that is highlighted, white, or set apart by its colour. */
export function colouredPassages(
  runs: readonly Run[],
  textOf: (run: Run) => string,
  styleColours: readonly (string | undefined)[],
): Block[] {
  let isInField = false;
  const looks = runs.map((run) => {
    const text = textOf(run);
    const { highlight, ink, white } = coloursOf(run, styleColours);
    // What a field gives is mostly a link.
    const look = { run, text, highlight, ink: isInField ? undefined : ink, isUnseen: white && !highlight && !ink };
    const [start, end] = [text.lastIndexOf('\x13'), text.lastIndexOf('\x15')];
    if (start !== end) isInField = start > end;
    return look;
  });
  const usual = mainInk(looks);
  const byColour = groupBy(
    looks,
    ({ highlight, ink }) => highlight ?? (ink === usual && !isSignal(ink) ? undefined : ink),
  );
  const highlights = [...byColour].flatMap(([colour, same]) => {
    if (!colour) return [];
    const label = colour === YELLOW ? 'Highlighted' : `Highlighted ${colour}`;
    const own = same.map(({ run }) => run);
    return passagesOf(own, textOf).flatMap((passage) => aside(label, quoted(passage)));
  });
  const white = looks.flatMap(({ run, isUnseen }) => (isUnseen ? run : []));
  // Where most of the text is white, the page is dark.
  const whitePassages = 2 * white.length > runs.length ? [] : passagesOf(white, textOf);
  return [...highlights, ...whitePassages.map((passage) => paragraph(inWhite(quoted(passage))))];
}

/** The property that shades a row, and its length. Then each cell has two colours of four bytes, and a pattern. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: These are bytes.
const ROW_SHADING = /[\x0c\x12\x16\x70]\xd6.((?:...[\0\xff]...[\0\xff].\0){1,22})/gs;

/** Word 97 has two bytes for each cell, soon after the property that defines the row. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: These are bytes.
const OLD_ROW_SHADING = /\x08\xd6.{1,500}?\x09\xd6(.)(?=(.{2,126}))/gs;

function hasOldFill(main: string): boolean {
  return Array.from(main.matchAll(OLD_ROW_SHADING)).some(([, length = '', rest = '']) => {
    const cells = Buffer.from(rest, 'latin1').subarray(0, length.charCodeAt(0));
    return range(1, cells.length >> 1).some((cell) => fillColour(oldShadingOf(cells.readUInt16LE(2 * cell - 2))));
  });
}

function hasFill(stream: string): boolean {
  return Array.from(stream.matchAll(ROW_SHADING)).some(([row, cells = '']) => {
    const bytes = Buffer.from(cells, 'latin1');
    const count = row.charCodeAt(2) / 10;
    const isFilled = (cell: number) =>
      !bytes[10 * cell + 7] && fillColour(bytes.toString('hex', 10 * cell + 4, 10 * cell + 7));
    return Number.isInteger(count) && 10 * count <= bytes.length && range(0, count - 1).some(isFilled);
  });
}

/** The properties of a wide row are kept in the data stream, with the pictures. */
export function hasFilledCells(mainStream: Buffer, dataStream: Buffer | undefined): boolean {
  const main = mainStream.toString('latin1');
  return hasOldFill(main) || hasFill(main) || hasFill(dataStream?.toString('latin1') ?? '');
}
