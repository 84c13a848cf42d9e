import { cleanLine, LINE_END_HYPHEN } from './clean-text.ts';
import { boxOut, compose, matrixOut, type View, xOf, yOf } from './geometry.ts';
import { bytesAt, doubleOut, type Handle, intOut, OUT, pdfium, stringOf, withMemory } from './pdfium.ts';
import { type Glyphs, repaired } from './repairs.ts';
import { joinRows } from './rows.ts';
import { CELL_GAP } from './tables.ts';
import type { Line, Stretch, Style } from './types.ts';

/** A font's declared weight is often wrong, so its name decides. TeX's names are abbreviated. */
const BOLD = /bold|black|heavy|demi|-medi(?!um)|[-,](?:bd|b)(?:it|cn)?$|^(?:cm|sf)(?:ss)?(?:bx|b\d|sx)/i;
const ITALIC = /ital|oblique|-\w*it$|^(?:cm|sf)(?:bx)?ti/i;
const FILL_AND_STROKE = 2;
/** A line as PDFium breaks them, without the spaces around it. */
const LINE = new RegExp(`[^\\s${LINE_END_HYPHEN}][^\\r\\n${LINE_END_HYPHEN}]*${LINE_END_HYPHEN}?`, 'g');
const FIRST_TO_LAST_LETTER = /\p{L}(?:.*\p{L})?/su;

/** In font sizes. A line that gives each character less room than this has no gaps to look for. */
const STRETCHED = 0.56;

type Face = Pick<Style, 'font' | 'bold' | 'italic'>;

function faceOf(font: Handle): Face {
  const name = stringOf((buffer, length) => pdfium.FPDFFont_GetBaseFontName(font, buffer, length), 'latin1');
  const withoutSubset = name.replace(/^[A-Z]{6}\+/, '');
  return { font: withoutSubset, bold: BOLD.test(withoutSubset), italic: ITALIC.test(withoutSubset) };
}

function textOf(textPage: Handle): string {
  const count = Math.max(0, pdfium.FPDFText_CountChars(textPage));
  return withMemory(2 * count + 2, (buffer) => {
    const written = pdfium.FPDFText_GetText(textPage, 0, count, buffer);
    return bytesAt(buffer, 2 * Math.max(0, written - 1)).toString('utf16le');
  });
}

/** Looks up where and how the character at an offset of the page's text is set. */
function glyphReader(textPage: Handle, view: View) {
  const faces = new Map<Handle, Face>();
  const indexOf = (offset: number) => pdfium.FPDFText_GetCharIndexFromTextIndex(textPage, offset);

  function originAt(offset: number) {
    pdfium.FPDFText_GetCharOrigin(textPage, indexOf(offset), OUT, OUT + 8);
    return { x: xOf(view.matrix, doubleOut(0), doubleOut(1)), y: yOf(view.matrix, doubleOut(0), doubleOut(1)) };
  }

  function endAt(offset: number) {
    pdfium.FPDFText_GetLooseCharBox(textPage, indexOf(offset), OUT);
    return boxOut(view.matrix).right;
  }

  function typeAt(offset: number) {
    const index = indexOf(offset);
    const object = pdfium.FPDFText_GetTextObject(textPage, index);
    const font = pdfium.FPDFTextObj_GetFont(object);
    const face = faces.get(font) ?? faceOf(font);
    faces.set(font, face);
    pdfium.FPDFText_GetMatrix(textPage, index, OUT);
    const [a, b, c, d] = compose(matrixOut(), view.matrix);
    // The height across the baseline, which slanting leaves alone.
    const scale = Math.abs(a * d - b * c) / (Math.hypot(a, b) || 1);
    pdfium.FPDFText_GetFillColor(textPage, index, OUT, OUT + 4, OUT + 8, OUT + 12);
    const style: Style = {
      color: (intOut(0) << 16) | (intOut(1) << 8) | intOut(2),
      size: Math.round(2 * Math.abs(pdfium.FPDFText_GetFontSize(textPage, index)) * scale) / 2,
      font: face.font,
      bold: face.bold || pdfium.FPDFTextObj_GetTextRenderMode(object) === FILL_AND_STROKE,
      italic: face.italic,
    };
    return { style, turned: Math.abs(b) > Math.abs(a) / 4 };
  }

  return { originAt, endAt, typeAt };
}

/** A line's text, cut at its wide gaps. */
function cutAtGaps(raw: string, size: number, { originAt, endAt }: Glyphs): (Stretch & { start: number })[] {
  const pieces: (Stretch & { start: number })[] = [];
  for (const { 0: word, index } of raw.matchAll(/\S+/g)) {
    const [left, right, piece] = [originAt(index).x, endAt(index + word.length - 1), pieces.at(-1)];
    if (!piece || left - piece.right > CELL_GAP * size) pieces.push({ text: word, left, right, start: index });
    else Object.assign(piece, { text: raw.slice(piece.start, index + word.length), right });
  }
  return pieces;
}

/** In the order in which the page draws them, which is how its author meant columns to be read. */
export function linesOf(textPage: Handle, view: View): Line[] {
  const { originAt, endAt, typeAt } = glyphReader(textPage, view);
  const lines: Line[] = [];
  for (const { 0: raw, index } of textOf(textPage).matchAll(LINE)) {
    // Bullets, section numbers and footnote marks are often set differently from the words.
    const words = FIRST_TO_LAST_LETTER.exec(raw);
    const start = index + (words?.index ?? 0);
    const { style, turned } = typeAt(start);
    const last = words ? typeAt(start + words[0].length - 1).style : style;
    const glyphsFrom = (offset: number): Glyphs => ({
      originAt: (at) => originAt(index + offset + at),
      endAt: (at) => endAt(index + offset + at),
    });
    const size = Math.max(style.size, last.size);
    const [from, to] = [originAt(index), originAt(index + raw.trimEnd().length - 1)];
    // A table's fuller rows are not stretched, so the line after a row is looked at too.
    const mayBeRow = !turned && (to.x - from.x > STRETCHED * size * raw.length || lines.at(-1)?.cells);
    const pieces = mayBeRow ? cutAtGaps(raw, size, glyphsFrom(0)) : [{ text: raw, start: 0, left: 0, right: 0 }];
    for (const piece of turned ? [] : pieces) piece.text = repaired(piece.text, size, glyphsFrom(piece.start));
    const text = cleanLine(pieces.map((piece) => piece.text).join(' '));
    if (!text) continue;
    lines.push({
      text,
      left: Math.min(from.x, to.x),
      right: Math.max(from.x, to.x) + style.size / 2,
      baseline: originAt(start).y,
      style,
      mixed: style.bold !== last.bold || style.color !== last.color,
      turned,
      cells: pieces.length > 1 ? pieces : undefined,
    });
  }
  return joinRows(lines);
}
