import type { Line } from '../types.ts';
import { isDotted, numberingOf } from './numbering.ts';
import { isSameStyle, isUpperCase } from './styles.ts';

/** Baseline to baseline, in font sizes. */
export const SINGLE_SPACING = 1.5;
const DOUBLE_SPACING = 2.6;
const NUMBER_TO_TITLE = 4;

const ENDS_IN_FIGURES = /\s[$€£(]?[\d,.]+[%)]?\s[$€£(]?\s?[\d,.]+[%)]?$/;

export const isTableRow = (text: string): boolean => ENDS_IN_FIGURES.test(text.slice(-40));

/** A line of running text, in an alphabet or in a script without case. */
export function isProse({ text }: Line): boolean {
  if (text.length < 35) return /(?:\p{Lo} ?){12}/u.test(text);
  return /\p{Ll}{2},? \p{Ll}+,? \p{Ll}{2}|\p{Lo}{3}/u.test(text) && !isTableRow(text);
}

export const isBareNumber = ({ text }: Line): boolean => text.length < 16 && numberingOf(text)?.rest === '';

/** "Chapter 3" or a large "3", and then the title. */
function isTitleOf(number: Line, line: Line): boolean {
  const [own, next] = [number.style, line.style];
  const isNear = Math.abs(line.baseline - number.baseline) < NUMBER_TO_TITLE * next.size;
  const isRunningHeader = next.bold && !own.bold && own.size < next.size;
  if (!isNear || isRunningHeader || numberingOf(line.text)) return false;
  // A digit alone may be the page's number.
  if (!/\p{L}{2}/u.test(number.text)) return own.size >= next.size * 1.2;
  return !isProse(line) || next.size > own.size || (next.bold && own.bold);
}

function continues(above: Line, line: Line): boolean {
  if (isBareNumber(above)) return isTitleOf(above, line);
  const drop = (line.baseline - above.baseline) / line.style.size;
  if (drop < -0.5 || drop > DOUBLE_SPACING || !isSameStyle(above.style, line.style)) return false;
  if (/^\p{Ll}/u.test(line.text)) return true;
  if (line.mixed || isDotted(numberingOf(line.text)?.scheme)) return false;
  if (drop > SINGLE_SPACING) {
    const isMidSentence = isProse(above) && /[\p{Ll},]$/u.test(above.text);
    return isMidSentence && !above.style.bold && isProse(line);
  }
  // "(in millions)" under a bold title is no part of it.
  if (!isProse(line)) return !(above.style.bold && line.text.startsWith('('));
  // A line that wraps is not much shorter than the one after it.
  return above.right - above.left > 0.6 * (line.right - line.left) && !isUpperCase(above.text);
}

/** Runs of lines that belong together, each with the index of its first. */
export function paragraphsOf(lines: readonly Line[]): { start: number; own: Line[] }[] {
  const paragraphs: { start: number; own: Line[] }[] = [];
  for (const [start, line] of lines.entries()) {
    const above = lines[start - 1];
    if (above && continues(above, line)) paragraphs.at(-1)?.own.push(line);
    else paragraphs.push({ start, own: [line] });
  }
  return paragraphs;
}
