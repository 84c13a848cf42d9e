// What the words of a phrase say of its part in a layout.
import { LINE_END_HYPHEN } from './clean-text.ts';
import type { Phrase } from './types.ts';

/** In font sizes. Justified text seldom has wider spaces. */
export const CELL_GAP = 0.8;

/** An amount with its sign, short unit or footnote mark, or the dash that stands for none. */
const FIGURE =
  /^[~=]*(?:[A-Z]{0,2}\p{Sc} ?|(?:USD|EUR|GBP|CHF) )?(?:[(<>≤≥~≈+±−–-]{0,2} ?\p{Sc}? ?\.?\d[\d.,'’ ]*(?:± ?[\d.]+)?\)? ?(?:%|\p{Sc}|[xkKmMB]|bn|bps|pts?|pp|CR|DR)? ?\)?|[−–—-]{1,3} ?%?)(?: ?[*†‡]+|\^\S{1,6}| ?\(\w\))?[~=🟥-🟪]*$/u;
const YEAR = /^(?:19|20)\d\d(?: ?\*+|\^\S+| ?\(\w\))?$/;
const BULLET = /^[^\p{L}\p{N}\p{Sc}%#☐☒☑✓✔✗✘—]$|^o$/u;
const ITEM_NUMBER = /^(?:\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5})[.)]|\[\d{1,3}\])$/;
const OPEN_END = new RegExp(
  String.raw`(?:[,&/${LINE_END_HYPHEN}]|\p{L}-|(?:^| )(?:and|or|of|the|to|for|from|in|on|with|by|at|per|an?|und|der|de|et|des|du|y))$`,
  'u',
);

export const isFigure = (text: string): boolean => text.length < 30 && FIGURE.test(text);
export const isYear = (text: string): boolean => YEAR.test(text);
export const isBullet = (text: string): boolean => text.length <= 2 && BULLET.test(text);
export const isListMark = (text: string): boolean => isBullet(text) || (text.length < 8 && ITEM_NUMBER.test(text));
export const startsSmall = (text: string): boolean => /^\p{Ll}/u.test(text);

/** No phrase ends like this: it goes on in the next line. */
export const endsOpen = (text: string): boolean => OPEN_END.test(text.slice(-6));

/** Enough words for a line of a narrow column. */
export const isWordy = ({ text }: Phrase): boolean => text.length > 11 && /\p{L}\S* \S+ \S*\p{L}|\p{Lo}{8}/u.test(text);

/** Whether these lines, one below the other, are running text: sentences go on from one to the next. */
export function isRunningText(lines: readonly Phrase[]): boolean {
  if (lines.length < 2 || lines.filter(isWordy).length < 0.55 * lines.length) return false;
  const goOn = lines.filter((line, index) => {
    const above = lines[index - 1];
    if (!above || line.baseline - above.baseline > 2.2 * line.style.size || !isWordy(above)) return false;
    // In a script without capitals, all that shows is that the line above is as full as this one.
    const isFull =
      /^\p{Lo}/u.test(line.text) && above.right - above.left > 0.9 * (line.right - line.left) && above.text.length > 14;
    return startsSmall(line.text) || endsOpen(above.text) || isFull;
  });
  return goOn.length >= 0.4 * (lines.length - 1);
}

/** The lines of a cell as one. Whether a hyphen at the end of a line belongs to its word is settled later. */
export function joinLines(texts: readonly string[]): string {
  return texts.reduce((all, text) => {
    if (!all || all.endsWith(LINE_END_HYPHEN)) return all + text;
    return /\p{L}-$/u.test(all) ? all.slice(0, -1) + LINE_END_HYPHEN + text : `${all} ${text}`;
  }, '');
}
