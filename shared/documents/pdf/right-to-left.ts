// A page holds right-to-left text as it is seen. Search and the model need it as it is typed.

export const RIGHT_TO_LEFT = /[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const ALL_RIGHT_TO_LEFT = new RegExp(RIGHT_TO_LEFT.source, 'g');
const LATIN = String.raw`\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}`;
const ALL_LATIN = new RegExp(`[${LATIN}]`, 'gu');
const NUMBER = String.raw`\p{Sc}?\p{Nd}+(?:[.,:/٫٬-]\p{Nd}+)*%?`;
/** What runs from left to right inside a right-to-left line: a number, or words with all that stands between them. */
const ISLAND = new RegExp(String.raw`\d*[${LATIN}](?:[${LATIN}\d\p{P}\p{S} ]*[${LATIN}\d])?|${NUMBER}`, 'gu');
/** What runs from right to left inside a left-to-right line. */
const RUN = new RegExp(String.raw`\p{Mn}*${RIGHT_TO_LEFT.source}(?:[^${LATIN}]*${RIGHT_TO_LEFT.source})?`, 'gu');
const SCRIPT_CHANGE =
  /(?<=[a-z])(?=[\u05d0-\u05ea\u0620-\u064a])|(?<=[\u05d0-\u05ea\u0620-\u063f\u0641-\u064a]{2})(?=[a-z])/gi;
const PAIRS = ['()', '[]', '{}', '«»'];

const reversed = (text: string) => [...text].reverse().join('');

export function isMostlyRightToLeft(text: string): boolean {
  return (
    RIGHT_TO_LEFT.test(text) && (text.match(ALL_RIGHT_TO_LEFT)?.length ?? 0) > (text.match(ALL_LATIN)?.length ?? 0)
  );
}

/** Files disagree on whether a mirrored bracket is named for its shape or its meaning, so its place decides. */
function withBracketsFacingIn(text: string): string {
  return text.replace(/[()[\]{}«»]/g, (bracket, at: number) => {
    const pair = PAIRS.find((both) => both.includes(bracket)) ?? bracket;
    const opens = /^\s?$/.test(text.charAt(at - 1));
    const closes = /^[\s.,:;،؛]?$/.test(text.charAt(at + 1));
    return opens === closes ? bracket : pair.charAt(opens ? 0 : 1);
  });
}

const turnedRound = (seen: string) => withBracketsFacingIn(reversed(seen.replace(ISLAND, reversed)));

/** Of text that is given from left to right. A line with any such letters on a right-to-left page starts at the right. */
export function inTypedOrder(seen: string, isRightToLeftPage: boolean): string {
  const typed = isRightToLeftPage || isMostlyRightToLeft(seen) ? turnedRound(seen) : seen.replace(RUN, turnedRound);
  return typed.replace(SCRIPT_CHANGE, ' ');
}
