import type { PlacedWord } from '../types.ts';
import { boxOut, viewOf } from './geometry.ts';
import { assertPagesExist, type Handle, OUT, pdfium, withDocument, withPage } from './pdfium.ts';

/** Enough for a page of small print. A page with more is a drawing or a trick, and its answer must stay small. */
const MOST_WORDS = 20_000;
/** Scripts that put no spaces between words, whose characters are therefore placed one by one. */
const STANDS_ALONE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

const share = (length: number, whole: number) => Math.round((1e4 * length) / whole) / 1e4;

function wordsOn(page: Handle): PlacedWord[] {
  const view = viewOf(page);
  const textPage = pdfium.FPDFText_LoadPage(page);
  const words: PlacedWord[] = [];
  let word: PlacedWord | undefined;
  const count = pdfium.FPDFText_CountChars(textPage);
  for (let index = 0; index < count && words.length < MOST_WORDS; index++) {
    const text = String.fromCodePoint(Math.min(pdfium.FPDFText_GetUnicode(textPage, index) >>> 0, 0x10ffff));
    // PDFium gives a hyphen at the end of a line as a control character.
    if (/[\s\p{Cc}\ufffe]/u.test(text)) {
      word = undefined;
      continue;
    }
    pdfium.FPDFText_GetLooseCharBox(textPage, index, OUT);
    const box = boxOut(view.matrix);
    const [left, right] = [share(box.left, view.width), share(box.right, view.width)];
    const [top, bottom] = [share(box.top, view.height), share(box.bottom, view.height)];
    if (word && !STANDS_ALONE.test(text)) {
      word.text += text;
      [word.left, word.top] = [Math.min(word.left, left), Math.min(word.top, top)];
      [word.right, word.bottom] = [Math.max(word.right, right), Math.max(word.bottom, bottom)];
    } else {
      word = { text, left, top, right, bottom };
      words.push(word);
    }
  }
  pdfium.FPDFText_ClosePage(textPage);
  return words;
}

/** The words of a page's text layer, each with its place on the page's picture. */
export function wordsOf(pdf: Uint8Array, number: number): PlacedWord[] {
  return withDocument(pdf, (document) => {
    assertPagesExist(document, [number]);
    return withPage(document, number, (page) => (page ? wordsOn(page) : []));
  });
}
