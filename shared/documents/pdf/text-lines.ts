import { cleanLine, LINE_END_HYPHEN } from './clean-text.ts';
import { compose, matrixOut, type View, xOf, yOf } from './geometry.ts';
import { bytesAt, doubleOut, type Handle, intOut, OUT, pdfium, stringOf, withMemory } from './pdfium.ts';
import type { Line, Style } from './types.ts';

/** A font's declared weight is often wrong, so its name decides. TeX's names are abbreviated. */
const BOLD = /bold|black|heavy|demi|-medi(?!um)|[-,](?:bd|b)(?:it|cn)?$|^(?:cm|sf)(?:ss)?(?:bx|b\d|sx)/i;
const ITALIC = /ital|oblique|-\w*it$|^(?:cm|sf)(?:bx)?ti/i;
const FILL_AND_STROKE = 2;
/** A line as PDFium breaks them, without the spaces around it. */
const LINE = new RegExp(`[^\\s${LINE_END_HYPHEN}][^\\r\\n${LINE_END_HYPHEN}]*${LINE_END_HYPHEN}?`, 'g');
const WORD = /[\p{L}\p{N}]/u;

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

/** Looks up how the character at an offset of the page's text is set. */
function glyphReader(textPage: Handle, view: View) {
  const faces = new Map<Handle, Face>();
  return (offset: number) => {
    const index = pdfium.FPDFText_GetCharIndexFromTextIndex(textPage, offset);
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
    pdfium.FPDFText_GetCharOrigin(textPage, index, OUT, OUT + 8);
    const [x, y] = [xOf(view.matrix, doubleOut(0), doubleOut(1)), yOf(view.matrix, doubleOut(0), doubleOut(1))];
    return { style, x, y, turned: Math.abs(b) > Math.abs(a) / 4 };
  };
}

/** In the order in which the page draws them, which is how its author meant columns to be read. */
export function linesOf(page: Handle, view: View): Line[] {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const glyphAt = glyphReader(textPage, view);
  const lines: Line[] = [];
  for (const { 0: raw, index } of textOf(textPage).matchAll(LINE)) {
    const text = cleanLine(raw);
    if (!text) continue;
    const first = glyphAt(index + Math.max(0, raw.search(WORD)));
    const last = glyphAt(index + raw.trimEnd().length - 1);
    lines.push({
      text,
      left: Math.min(first.x, last.x),
      right: Math.max(first.x, last.x) + last.style.size / 2,
      baseline: first.y,
      style: first.style,
      mixed: first.style.bold !== last.style.bold,
      turned: first.turned,
    });
  }
  pdfium.FPDFText_ClosePage(textPage);
  return lines;
}
