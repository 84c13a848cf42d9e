import { RE2JS, RE2JSException } from 're2js';
import { ReadError } from '../read-error.ts';
import { UNSPACED } from './characters.ts';
import { asTyped, fold } from './fold.ts';

/** Time is linear in the text, and also in the compiled pattern, where `.{500}` is 500 steps. */
const LONGEST_PATTERN = 1000;
const LARGEST_PROGRAM = 3000;

/** A class, an escape with its argument, the opening of a group with options, `.*`, a run of spaces, or a character. */
const TOKENS =
  /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\[pPx]\{[^}]*\}|\\[pP]\w|\\x\w\w|\\u\w{4}|\\.|\(\?[\w<-]*|\.[*+]\??| +|./gsu;

/** A full-width bracket folds to an ASCII one, and must stay a literal. */
const literalOf = (character: string) => fold(character).replace(/[!-/:-@[-`{-~]/, '\\$&');

const classMember = (member: string) => (member.startsWith('\\') ? member : member === ' ' ? '\\s' : literalOf(member));

/**
 * How each token is rewritten; the first rule that fits applies. RE2 skips ahead to a pattern's literals, which is
 * twenty times as fast, only where it need not ignore their case. So the text is folded, and the literals with it.
 */
const REWRITES: [RegExp, (token: string) => string][] = [
  [/^(?: +|\\[s ])$/, () => '(?:\\s+)'],
  // A line may break after a hyphen, and anywhere in a script without spaces.
  [new RegExp(`^(?:\\\\?-|[${UNSPACED}])$`, 'u'), (token) => `(?:${token.length > 1 ? token : literalOf(token)}\\n?)`],
  // A dot crosses line wraps, so a greedy one would run to the end of the page.
  [/^\.[*+]$/, (token) => `${token}?`],
  [/^\(\?i$/, () => '(?s'],
  [/^\\w$/, () => '[\\pL\\pN_]'],
  [/^\\u[\da-fA-F]{4}$/, (token) => literalOf(JSON.parse(`"${token}"`))],
  [/^(?:\[.|\\[pPx])/s, (token) => `(?i:${token.replace(/\\.| |[^\0-\x7f]/gsu, classMember)})`],
  [/^[A-Z]$|^[^\0-\x7f]/, literalOf],
];

function compile(pattern: string): RE2JS {
  // To RE2 only ASCII letters make a word, so \b beside any other would never match.
  const boundary = /[^\P{L}a-z]/u.test(fold(pattern)) ? '' : '\\b';
  const rewrite = (token: string) =>
    token === '\\b' ? boundary : (REWRITES.find(([rule]) => rule.test(token))?.[1](token) ?? token);
  return RE2JS.compile(asTyped(pattern).replace(TOKENS, rewrite), RE2JS.DOTALL | RE2JS.MULTILINE);
}

const tooLarge = () =>
  new ReadError('The pattern is too large. Shorten it and drop long repeats: hits come with their context.');

/** The pattern for folded text. One that RE2 cannot read is taken literally. */
export function compilePattern(pattern: string): { regex: RE2JS; literal: boolean } {
  if (pattern.length > LONGEST_PATTERN) throw tooLarge();
  try {
    const regex = compile(pattern);
    if (regex.programSize() > LARGEST_PROGRAM) throw tooLarge();
    return { regex, literal: false };
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return { regex: compile(RE2JS.quote(pattern.toWellFormed())), literal: true };
  }
}
