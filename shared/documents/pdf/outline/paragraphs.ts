import type { Line } from '../types.ts';
import { numberingOf } from './numbering.ts';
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

/** "Chapter 3" or a large "3", and then the title. */
function isTitleOfNumber(above: Line, line: Line): boolean {
  if (numberingOf(line.text) || (line.style.bold && !above.style.bold && above.style.size < line.style.size))
    return false;
  const isNamed = /\p{L}{2}/u.test(above.text);
  const isNear = Math.abs(line.baseline - above.baseline) < NUMBER_TO_TITLE * line.style.size;
  return (
    isNear &&
    (isNamed
      ? !isProse(line) || line.style.size > above.style.size || (line.style.bold && above.style.bold)
      : above.style.size >= line.style.size * 1.2)
  );
}

function continues(above: Line, line: Line): boolean {
  if (above.text.length < 16 && numberingOf(above.text)?.rest === '') return isTitleOfNumber(above, line);
  const drop = (line.baseline - above.baseline) / line.style.size;
  if (drop < -0.5 || drop > DOUBLE_SPACING || !isSameStyle(above.style, line.style)) return false;
  if (/^\p{Ll}/u.test(line.text)) return true;
  if (line.mixed || numberingOf(line.text)?.scheme.includes('.')) return false;
  if (drop > SINGLE_SPACING)
    return !above.style.bold && isProse(above) && /[\p{Ll},]$/u.test(above.text) && isProse(line);
  // A line that wraps is not much shorter than the one after it.
  const isWrapped = above.right - above.left > 0.6 * (line.right - line.left);
  return isProse(line) ? isWrapped && !isUpperCase(above.text) : !line.text.startsWith('(') || !above.style.bold;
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
