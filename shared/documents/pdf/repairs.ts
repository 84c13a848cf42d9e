// Places where PDFium runs characters together that mean something else apart. Only these are looked at one by one.
import { median } from '../collections.ts';

/** Where the character at an offset of the line starts, and the x at which its advance ends. */
export interface Glyphs {
  originAt(offset: number): { x: number; y: number };
  endAt(offset: number): number;
}

/** A number, with the character on either side that could touch it. */
const NUMBER = /[\p{L}%)]?\d(?:[\d.,]*\d)?\p{L}?/gu;
const LONG_WORD = /[\p{Lu}\p{Ll}]{10,}/gu;
const ALEF_LAM = /[\u0622\u0623\u0625\u0627]\u0644/g;
const SCRIPT_CHANGE = /(?<=[a-z])(?=[\u05d0-\u06ff])|(?<=[\u05d0-\u06ff])(?=[a-z])/gi;

/** In font sizes. No digit is as wide as `CELL_PITCH`. */
const CELL_PITCH = 1.1;
const RAISED = 0.2;
const WORD_GAP = 0.12;
/** A line whose words are this long on average has probably lost its spaces. */
const RUN_TOGETHER = 9;

type Edits = Map<number, string>;

/** Two cells holding 1 and 0 are not 10, and 5.2 with the footnote 1 is 5.2^1, not 5.21. */
function separateDigits(line: string, size: number, { originAt }: Glyphs, edits: Edits): void {
  for (const { 0: token, index } of line.matchAll(NUMBER)) {
    let before = originAt(index);
    for (let offset = index + 1; offset < index + token.length; offset++) {
      const [origin, character] = [originAt(offset), line.charAt(offset)];
      const [rise, pitch] = [(before.y - origin.y) / size, (origin.x - before.x) / size];
      const [isDigit, followsDigit] = [/\d/.test(character), /\d/.test(line.charAt(offset - 1))];
      if (isDigit && rise > RAISED) edits.set(offset, `^${character}`);
      else if (followsDigit && (isDigit ? pitch > CELL_PITCH : rise < -RAISED && index === 0))
        edits.set(offset, ` ${character}`);
      before = origin;
    }
  }
}

/** Against the word's own usual gap, so that widely spaced capitals stay one word. */
function separateWords(line: string, size: number, { originAt, endAt }: Glyphs, edits: Edits): void {
  let words = 1;
  for (let space = line.indexOf(' '); space >= 0; space = line.indexOf(' ', space + 1)) words++;
  if (line.length < RUN_TOGETHER * words) return;
  for (const { 0: word, index } of line.matchAll(LONG_WORD)) {
    const gaps = Array.from({ length: word.length - 1 }, (_, at) => originAt(index + at + 1).x - endAt(index + at));
    const usual = median(gaps);
    for (const [at, gap] of gaps.entries()) {
      if (gap - usual > WORD_GAP * size) edits.set(index + at + 1, ` ${word[at + 1]}`);
    }
  }
}

/** Arabic's lam and alef are one glyph, whose two letters PDFium turns round with the rest of the line. */
function orderLigatures(line: string, { originAt }: Glyphs, edits: Edits): void {
  for (const { 0: pair, index } of line.matchAll(ALEF_LAM)) {
    if (originAt(index).x === originAt(index + 1).x) edits.set(index, pair.charAt(1)).set(index + 1, pair.charAt(0));
  }
}

export function repaired(line: string, size: number, glyphs: Glyphs): string {
  const edits: Edits = new Map();
  const isRightToLeft = /[\u05d0-\u06ff]/.test(line);
  if (/\d/.test(line)) separateDigits(line, size, glyphs, edits);
  separateWords(line, size, glyphs, edits);
  if (isRightToLeft) orderLigatures(line, glyphs, edits);
  const edited = edits.size > 0 ? line.replace(/./gs, (character, offset) => edits.get(offset) ?? character) : line;
  return isRightToLeft ? edited.replace(SCRIPT_CHANGE, ' ') : edited;
}
