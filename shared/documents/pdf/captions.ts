import type { Caption } from '../types.ts';
import { LINE_END_HYPHEN } from './clean-text.ts';
import type { Line, PageReading } from './types.ts';

const FIGURE = 'fig(?:ure|ura|uur|\\.)?|chart|abb(?:ildung|\\.)|рис(?:унок|\\.)|图|圖|図|그림';
const TABLE = 'table(?:au)?|tab(?:elle|ella|ela|la|el|\\.)|таблица|表|표';
const NUMBERED = new RegExp(
  String.raw`^[[<]?(?:(${FIGURE})|${TABLE}) ?(?:[A-Z][.-]?)?(?:\d+(?:[.-]\d+)*[a-z]?|[IVX]+\b)`,
  'i',
);
/** After the number comes a separator or a title. "Table 2 shows" is a sentence. */
const TITLED = /^(?:$| ?[:.|\]>–—-]| [^\p{Ll}(])/u;
const MAX_LENGTH = 120;
/** A page with more is a list of figures. */
const MAX_PER_PAGE = 7;

export function isCaption(text: string): boolean {
  const number = NUMBERED.exec(text)?.[0];
  return number !== undefined && TITLED.test(text.slice(number.length));
}

export const isFigureCaption = (text: string): boolean => Boolean(NUMBERED.exec(text)?.[1]) && isCaption(text);

/** The first line of each caption, or its first two where the number stands alone. */
export function captionsOf(lines: readonly Line[]): string[] {
  const captions = lines.flatMap(({ text }, index) => {
    if (!isCaption(text)) return [];
    const title = /\p{L}/u.test(text.replace(NUMBERED, '')) ? text : `${text} ${lines[index + 1]?.text ?? ''}`;
    return title.slice(0, MAX_LENGTH).replace(LINE_END_HYPHEN, '-').trim().toWellFormed();
  });
  return captions.length > MAX_PER_PAGE ? [] : captions;
}

export function captionsIn(pages: readonly PageReading[]): Caption[] {
  return pages.flatMap(({ captions }, index) => captions.map((title) => ({ title, page: index + 1 })));
}
