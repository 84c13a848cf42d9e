/** Stands for a hyphen at the end of a line, until the whole document shows whether it belongs to the word. */
export const LINE_END_HYPHEN = '\ufffe';

/** Ligatures, and the shaped or radical forms that fonts map to, none of which anyone types into a search. */
const PRESENTATION_FORMS = /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+/g;
/** Symbol fonts keep their bullets among the private characters. */
const PRIVATE_BULLET = /^[\ue000-\uf8ff](?= )/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const INVISIBLE = /[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\uffff]/g;
/** Dots that lead the eye to a figure, or a blank to be filled in. */
export const LEADER = /[.·…_](?: ?[.·…_]){3,}/g;
const ODD_SPACE = /\s{2,}|[^\S ]/g;

/** Most lines have nothing that any of these could match, and are spared five passes. */
const MAY_NEED_CLEANING = /[^ -~’“”–—]| {2}|[._] ?[._]/;

/** Every word is kept; what would only cost tokens is not. */
export function cleanLine(text: string): string {
  if (!MAY_NEED_CLEANING.test(text)) return text.trim();
  return text
    .replace(PRESENTATION_FORMS, (forms) => forms.normalize('NFKC'))
    .replace(INVISIBLE, '')
    .replace(PRIVATE_BULLET, '•')
    .replace(LEADER, (leader) => (leader.startsWith('_') ? ' __ ' : ' '))
    .replace(ODD_SPACE, ' ')
    .trim();
}

const NOISE = /[\ue000-\uf8ff\ufffd!"#&<>?@\\^`{}~]/g;
/** Source code and data have as many symbols, but beside words, around plain values, or in a ruler longer than most words. */
const MEANT_SYMBOLS =
  /[\p{P}\p{Sm}`^]{0,4}(?:\p{L}\p{Ll}+|\p{Lo}+)[\p{P}\p{Sm}`^]{0,4}|"[\w .,:/-]{0,40}"(?=[\s,:;}\]]|$)|([!->@-~])\1{11,}/gu;

/** A font that does not say what its characters are reads as private codes and stray symbols. */
export function isGarbled(text: string): boolean {
  const hasNoise = (part: string) => (part.match(NOISE)?.length ?? 0) > 0.2 * text.length;
  return text.length > 20 && hasNoise(text) && hasNoise(text.replace(MEANT_SYMBOLS, ''));
}
