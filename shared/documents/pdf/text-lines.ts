import { cleanLine, LINE_END_HYPHEN } from './clean-text.ts';
import { boxOut, compose, matrixOut, type View, xOf, yOf } from './geometry.ts';
import { bytesAt, doubleOut, type Handle, intOut, OUT, pdfium, stringOf, withMemory } from './pdfium.ts';
import { repaired } from './repairs.ts';
import { joinRows } from './rows.ts';
import type { Line, Style } from './types.ts';

/** A font's declared weight is often wrong, so its name decides. TeX's names are abbreviated. */
const BOLD = /bold|black|heavy|demi|-medi(?!um)|[-,](?:bd|b)(?:it|cn)?$|^(?:cm|sf)(?:ss)?(?:bx|b\d|sx)/i;
const ITALIC = /ital|oblique|-\w*it$|^(?:cm|sf)(?:bx)?ti/i;
const FILL_AND_STROKE = 2;
/** A line as PDFium breaks them, without the spaces around it. */
const LINE = new RegExp(`[^\\s${LINE_END_HYPHEN}][^\\r\\n${LINE_END_HYPHEN}]*${LINE_END_HYPHEN}?`, 'g');
const FIRST_TO_LAST_LETTER = /\p{L}(?:.*\p{L})?/su;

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
    const glyphs = { originAt: (at: number) => originAt(index + at), endAt: (at: number) => endAt(index + at) };
    const text = cleanLine(turned ? raw : repaired(raw, Math.max(style.size, last.size), glyphs));
    if (!text) continue;
    const [from, to] = [originAt(index), originAt(index + raw.trimEnd().length - 1)];
    lines.push({
      text,
      left: Math.min(from.x, to.x),
      right: Math.max(from.x, to.x) + style.size / 2,
      baseline: originAt(start).y,
      style,
      mixed: style.bold !== last.bold || style.color !== last.color,
      turned,
    });
  }
  return joinRows(lines);
}
