const NAMES =
  'part|chapter|appendix|annex|schedule|exhibit|article|section|item|note|unit|module|lesson|teil|kapitel|anhang|partie|chapitre|annexe|parte|cap[ií]tulo|capitolo|глава|раздел';
const UNITS = 'one|two|three|four|five|six|seven|eight|nine';
const SPELLED = `${UNITS}|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir)ty-?(?:${UNITS})?`;
const PART_OF_NUMBER = new RegExp(`^(?:chapter|${SPELLED})$`, 'i');
const NAMED = new RegExp(
  String.raw`^(${NAMES}|§) ?(?:\d+(?:\.\d+)*[a-z]?|${SPELLED}|[ivxl]+|[a-z])(?:[.:]? ?[-–—:] ?|[.:]? |[.:]?$)`,
  'i',
);
const IDEOGRAPHIC =
  /^(?:第[\d一二三四五六七八九十百]+([章节節条條部])|제 ?\d+ ?([장절조])|[一二三四五六七八九十]+(、)) ?/;
const DECIMAL = /^(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)(?:\.? |\.(?=\p{L})|\.?$)/u;
const LETTERED = /^(?:([IVX]{1,5})\.|[A-Z]\.?) (?=\p{Lu})/u;

export interface Numbering {
  /** What the numbers of one level have in common: "chapter", "1", "1.1", "I" or "A". */
  scheme: string;
  /** The title without its number. */
  rest: string;
}

export function numberingOf(title: string): Numbering | undefined {
  const named = NAMED.exec(title) ?? IDEOGRAPHIC.exec(title);
  if (named) return { scheme: named.slice(1).join('').toLowerCase(), rest: title.slice(named[0].length) };
  const decimal = DECIMAL.exec(title);
  if (decimal) return { scheme: `1${decimal[1]?.replace(/\d+/g, '1')}`, rest: title.slice(decimal[0].length) };
  const lettered = LETTERED.exec(title);
  return lettered ? { scheme: lettered[1] ? 'I' : 'A', rest: title.slice(lettered[0].length) } : undefined;
}

export const isDotted = (scheme = ''): boolean => scheme.includes('.');
export const isNamed = (scheme: string): boolean => /\p{Ll}|\p{Lo}|§/u.test(scheme);

/** "CHAPTER" or "TWO", where a design sets each on a line of its own. */
export const isPartOfNumber = (text: string): boolean => PART_OF_NUMBER.test(text);

/** A title's letters alone, so that it is recognised in a header or a table of contents. */
export function titleKey(title: string): string {
  return (numberingOf(title)?.rest || title).toLowerCase().replace(/\P{L}+/gu, '');
}
