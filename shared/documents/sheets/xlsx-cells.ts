import { textOf } from '../blocks.ts';
import { inkedParagraph } from '../colour-rules.ts';
import type { Colour } from '../colours.ts';
import { createCellMeter } from '../length-limit.ts';
import { linkNote, struckOut } from '../marks.ts';
import { childAt, childrenOf, type Element, rawText } from '../markup-tree.ts';
import { ofType, type Part } from '../office/archive.ts';
import { builtInFormat, type CellContent, type NumberFormat, numberFormat } from '../office/number-formats.ts';
import { isTrue, lookOf, spansOf } from '../office/run-text.ts';
import type { Theme } from '../office/theme.ts';
import { type Look, markedText, PLAIN, plainText, type Span } from '../spans.ts';
import { inFont } from '../symbol-fonts.ts';
import type { Cell } from '../types.ts';
import { type CellLook, colourOfFill, colourOfFont, isWhiteFont } from './cell-looks.ts';

/** What a `<c>` element holds. An empty cell has no text, but may have a fill. */
export interface XlsxCell {
  value: Cell;
  text: string;
  /** The text with its marks, where it has any. */
  marked?: string;
  note?: string;
  isStruck?: boolean;
  /** Its letters are white, and it has no fill. */
  isWhite?: boolean;
  fill?: Colour;
  ink?: Colour;
}

/** `own` is the look of a cell that was converted from another format, in place of its style's. */
export type CellReader = (cell: Element, own?: CellLook) => XlsxCell | undefined;

interface CellStyle {
  format: NumberFormat;
  look: Look;
  fill?: Colour;
  ink?: Colour;
  white?: boolean;
}

/** A cell's text is in spans only where parts of it look different. */
type RichText = string | Span[];

/** Excel writes a character that XML cannot hold as _x000D_. */
const unescaped = (text: string) =>
  text.includes('_x')
    ? text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

/** A run with properties of its own takes none from its cell. It starts from this look, and any other from `PLAIN`. */
const OWN_LOOK: Look = {};

function richTextOf(element: Element | undefined, theme: Theme): RichText {
  const only = element?.children.length === 1 && childAt(element, 't');
  if (only) return unescaped(rawText(only)).trim();
  const spansIn = (run: Element) => spansOf({ ...run, children: [run] }, childAt(run, 'rPr') ? OWN_LOOK : PLAIN, theme);
  const spans = childrenOf(element).flatMap(spansIn);
  return spans.every(({ look }) => look === PLAIN) ? unescaped(plainText(spans)).trim() : spans;
}

export const stringOf = (element: Element | undefined) => unescaped(markedText(spansOf(element))).trim();

/** The note stands in the link's cell, and so need not repeat its text. */
export const linkIn = (text: string, address: string | undefined) =>
  linkNote(text, address).length > 0 ? linkNote('', address).map(textOf).join('') : undefined;

const valueCell = (content: CellContent, look: Look): XlsxCell => ({
  value: content[0],
  text: content[1],
  note: content[2],
  isStruck: look.struck,
});

function textCell(rich: RichText, cellLook: Look): XlsxCell | undefined {
  if (typeof rich === 'string') {
    const text = cellLook.font ? inFont(rich, cellLook.font) : rich;
    return text ? { value: text, text, isStruck: cellLook.struck } : undefined;
  }
  const spans = rich.map((span) =>
    span.look === PLAIN ? { ...span, look: { ...cellLook, highlight: undefined, ink: undefined } } : span,
  );
  const written = (some: Span[]) => unescaped(markedText(some)).trim();
  // Where a cell has an old value struck out beside the new one, the new one is its value.
  const bare = (some: Span[]) =>
    written(some.map(({ text, look: { font, shift } }) => ({ text, look: { font, shift } })));
  const valid = bare(spans.filter(({ look }) => !look.struck));
  const text = valid || bare(spans);
  const { text: inked, ink } = inkedParagraph(spans);
  const marked = unescaped(inked).trim();
  return text ? { value: text, text, marked: marked === text ? undefined : marked, isStruck: !valid, ink } : undefined;
}

function readCellStyles(styleSheet: Element | undefined, theme: Theme, from1904: boolean): CellStyle[] {
  const listed = (name: string) => childrenOf(childAt(styleSheet, name));
  const codes = new Map(listed('numFmts').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]));
  const looks = listed('fonts').map((font) => lookOf(font));
  const inks = listed('fonts').map((font) => colourOfFont(font, theme));
  const whites = listed('fonts').map((font) => isWhiteFont(font, theme));
  const gradients = listed('fills').map((fill) => childAt(fill, 'gradientFill'));
  const fills = listed('fills').map((fill) => colourOfFill(fill, theme));
  return listed('cellXfs').map(({ attributes: { numFmtId, fontId, fillId } }) => ({
    format: numberFormat(codes.get(numFmtId) ?? builtInFormat(Number(numFmtId)), from1904),
    look: looks[Number(fontId)] ?? PLAIN,
    fill: fills[Number(fillId)],
    ink: inks[Number(fontId)],
    white: whites[Number(fontId)] && !gradients[Number(fillId)],
  }));
}

export async function loadCellReader(
  parts: readonly Part[],
  styleSheet: Element | undefined,
  theme: Theme,
  from1904: boolean,
): Promise<CellReader> {
  const strings: RichText[] = [];
  const measure = createCellMeter();
  await ofType(parts, 'sharedStrings')?.each(['si'], (item) => {
    const text = richTextOf(item, theme);
    measure((typeof text === 'string' ? text : plainText(text)).length + 1);
    strings.push(text);
  });
  const styles = readCellStyles(styleSheet, theme, from1904);
  const general: CellStyle = { format: numberFormat('General'), look: PLAIN };

  function contentOf(cell: Element, { format, look }: CellStyle): XlsxCell | undefined {
    const { t: type = 'n' } = cell.attributes;
    if (type === 'inlineStr') return textCell(richTextOf(childAt(cell, 'is'), theme), look);
    const value = rawText(childAt(cell, 'v')).trim();
    if (!value) {
      // A program that writes formulas need not compute them. The formula then says more than a blank.
      const formula = type === 'str' && childAt(cell, 'v') ? '' : rawText(childAt(cell, 'f'));
      return textCell(formula && `=${formula}`, { struck: look.struck });
    }
    if (type === 's') return textCell(strings[Number(value)] ?? '', look);
    if (type === 'b') return valueCell(isTrue(value) ? [true, 'TRUE'] : [false, 'FALSE'], look);
    if (type === 'd') return textCell(value.replace(/T00:00:00(?:\.0+)?Z?$/, ''), look);
    const number = type === 'n' ? Number(value) : Number.NaN;
    return Number.isFinite(number) ? valueCell(format(number), look) : textCell(unescaped(value), look);
  }

  return (cell, own) => {
    const listed = styles[Number(cell.attributes.s ?? 0)] ?? general;
    const style = own ? { ...listed, ...own, look: { struck: own.struck } } : listed;
    const content = contentOf(cell, style);
    if (!content) return style.fill && { value: null, text: '', fill: style.fill };
    if (content.isStruck) content.marked ??= struckOut(content.text);
    if (style.fill) content.fill = style.fill;
    else if (style.white && !content.ink) content.isWhite = true;
    if (style.ink) content.ink ??= style.ink;
    const formula = childAt(cell, 'f');
    const address = formula && /^HYPERLINK\("([^"#][^"]*)"[,)]/i.exec(rawText(formula))?.[1];
    if (address) content.note = linkIn(content.text, address);
    return content;
  };
}
