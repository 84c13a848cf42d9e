import { LINE_END_HYPHEN } from './clean-text.ts';
import type { Line } from './types.ts';

const NAME =
  'fig(?:ure|ura|uur|\\.)?|table(?:au)?|tab(?:elle|ella|ela|la|el|\\.)|chart|abb(?:ildung|\\.)|рис(?:унок|\\.)|таблица|图|圖|図|表|그림|표';
const NUMBERED = new RegExp(`^[[<]?(?:${NAME}) ?(?:[A-Z][.-]?)?(?:\\d+(?:[.-]\\d+)*[a-z]?|[IVX]+\\b)`, 'i');
/** After the number comes a separator or a title. "Table 2 shows" is a sentence. */
const TITLED = /^(?:$| ?[:.|\]>–—-]| [^\p{Ll}(])/u;
const MAX_LENGTH = 120;
/** A page with more is a list of figures. */
const MAX_PER_PAGE = 7;

export function isCaption(text: string): boolean {
  const number = NUMBERED.exec(text)?.[0];
  return number !== undefined && TITLED.test(text.slice(number.length));
}

/** The first line of each caption, or its first two where the number stands alone. */
export function captionsOf(lines: readonly Line[]): string[] {
  const captions = lines.flatMap(({ text }, index) => {
    if (!isCaption(text)) return [];
    const title = /\p{L}/u.test(text.replace(NUMBERED, '')) ? text : `${text} ${lines[index + 1]?.text ?? ''}`;
    return title.slice(0, MAX_LENGTH).replace(LINE_END_HYPHEN, '-').trim().toWellFormed();
  });
  return captions.length > MAX_PER_PAGE ? [] : captions;
}
