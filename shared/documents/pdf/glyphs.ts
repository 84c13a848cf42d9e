// A page's text, and where and how its characters are set. Each lookup is a call into PDFium, so few are looked up.
import { widthOf } from './boxes.ts';
import { boxOut, compose, matrixOut, type View, xOf, yOf } from './geometry.ts';
import { bytesAt, colorOut, doubleOut, floatOut, type Handle, OUT, pdfium, stringOf, withMemory } from './pdfium.ts';
import { type SymbolFont, symbolFontOf } from './symbols.ts';
import type { Box, Style } from './types.ts';

/** A font's declared weight is often wrong, so its name decides. TeX's names are abbreviated. */
const BOLD = /bold|black|heavy|demi|-medi(?!um)|[-,](?:bd|b)(?:it|cn)?$|^(?:cm|sf)(?:ss)?(?:bx|b\d|sx)/i;
const ITALIC = /ital|oblique|-\w*it$|^(?:cm|sf)(?:bx)?ti/i;
const FILL_AND_STROKE = 2;

// These are called for every word, and a constant is quicker to call than a property of so large an object.
const {
  FPDFText_GetCharOrigin,
  FPDFText_GetLooseCharBox,
  FPDFText_GetTextObject,
  FPDFTextObj_GetFont,
  FPDFPageObj_GetFillColor,
} = pdfium;

export interface Face extends Pick<Style, 'font' | 'bold' | 'italic'> {
  symbols: SymbolFont | undefined;
}

export interface Setting {
  face: Face;
  style: Style;
  turned: boolean;
}

function faceOf(handle: Handle): Face {
  const name = stringOf((buffer, length) => pdfium.FPDFFont_GetBaseFontName(handle, buffer, length), 'latin1');
  const font = name.replace(/^[A-Z]{6}\+/, '');
  return { font, bold: BOLD.test(font), italic: ITALIC.test(font), symbols: symbolFontOf(font) };
}

/** A page's characters, by their offsets in its text. */
export class Glyphs {
  readonly text: string;
  readonly #textPage: Handle;
  readonly #view: View;
  readonly #faces = new Map<Handle, Face>();
  /** The text leaves out glyphs that have no character, so that its offsets are not PDFium's indices. */
  readonly hasGaps: boolean;
  /** All the characters of one text object are set alike. */
  #latest: { object: Handle; setting: Setting } | undefined;

  constructor(textPage: Handle, view: View) {
    this.#textPage = textPage;
    this.#view = view;
    const count = Math.max(0, pdfium.FPDFText_CountChars(textPage));
    const text = withMemory(4 * count + 2, (buffer) => {
      const written = pdfium.FPDFText_GetText(textPage, 0, count, buffer);
      return bytesAt(buffer, 2 * Math.max(0, written - 1)).toString('utf16le');
    });
    this.hasGaps = text.length !== count;
    // Some fonts name their hyphen as the soft one, which is dropped. One that takes room within a line is seen.
    this.text = text.replace(/\xad(?![\r\n]|$)/g, (soft, offset) => (widthOf(this.boxAt(offset)) > 1 ? '-' : soft));
  }

  originAt(offset: number): { x: number; y: number } {
    const { matrix } = this.#view;
    FPDFText_GetCharOrigin(this.#textPage, this.#indexOf(offset), OUT, OUT + 8);
    return { x: xOf(matrix, doubleOut(0), doubleOut(1)), y: yOf(matrix, doubleOut(0), doubleOut(1)) };
  }

  /** As wide as the character's advance, and as high as its font. */
  boxAt(offset: number): Box {
    FPDFText_GetLooseCharBox(this.#textPage, this.#indexOf(offset), OUT);
    return boxOut(this.#view.matrix);
  }

  /** The x at which the character's advance ends. */
  endAt(offset: number): number {
    const { matrix } = this.#view;
    FPDFText_GetLooseCharBox(this.#textPage, this.#indexOf(offset), OUT);
    return Math.max(xOf(matrix, floatOut(0), floatOut(1)), xOf(matrix, floatOut(2), floatOut(3)));
  }

  /** Null for a space or a line's end that PDFium has put in. */
  objectAt(offset: number): Handle {
    return FPDFText_GetTextObject(this.#textPage, this.#indexOf(offset));
  }

  colorOf(object: Handle): number {
    FPDFPageObj_GetFillColor(object, OUT, OUT + 4, OUT + 8, OUT + 12);
    return colorOut();
  }

  isGeneratedAt(offset: number): boolean {
    return pdfium.FPDFText_IsGenerated(this.#textPage, this.#indexOf(offset)) === 1;
  }

  faceOf(object: Handle): Face {
    const font = FPDFTextObj_GetFont(object);
    let face = this.#faces.get(font);
    if (!face) {
      face = faceOf(font);
      this.#faces.set(font, face);
    }
    return face;
  }

  settingAt(offset: number): Setting {
    const object = this.objectAt(offset);
    if (this.#latest?.object !== object) {
      this.#latest = { object, setting: this.#settingOf(object, this.#indexOf(offset)) };
    }
    return this.#latest.setting;
  }

  #indexOf(offset: number): number {
    return this.hasGaps ? pdfium.FPDFText_GetCharIndexFromTextIndex(this.#textPage, offset) : offset;
  }

  #settingOf(object: Handle, index: number): Setting {
    const face = this.faceOf(object);
    pdfium.FPDFText_GetMatrix(this.#textPage, index, OUT);
    const m = compose(matrixOut(), this.#view.matrix);
    // The height across the baseline, which slanting leaves alone.
    const scale = Math.abs(m[0] * m[3] - m[1] * m[2]) / (Math.sqrt(m[0] * m[0] + m[1] * m[1]) || 1);
    pdfium.FPDFText_GetFillColor(this.#textPage, index, OUT, OUT + 4, OUT + 8, OUT + 12);
    const style: Style = {
      color: colorOut(),
      size: Math.round(2 * Math.abs(pdfium.FPDFText_GetFontSize(this.#textPage, index)) * scale) / 2,
      font: face.font,
      bold: face.bold || pdfium.FPDFTextObj_GetTextRenderMode(object) === FILL_AND_STROKE,
      italic: face.italic,
    };
    return { face, style, turned: Math.abs(m[1]) > Math.abs(m[0]) / 4 };
  }
}
