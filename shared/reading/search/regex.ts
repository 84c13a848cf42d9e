import { RE2JS, RE2JSException } from 're2js';
import { ReadError } from '../read-error.ts';
import { composed, fold } from './fold.ts';

/** Time is linear in the text, and also in the compiled pattern, where `.{500}` is 500 steps. */
const LONGEST_PATTERN = 1000;
const LARGEST_PROGRAM = 2500;

/** A class, an escape with its argument, the opening of a group with options, `.*`, a run of spaces, or a character. */
const TOKENS =
  /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\[pPx]\{[^}]*\}|\\[pP]\w|\\x\w\w|\\u\w{4}|\\.|\(\?[\w<-]*|\.[*+]\??| +|./gsu;

/**
 * RE2 skips to a pattern's literals only where it need not ignore their case, which is twenty times as fast.
 * So the text is folded, and here the literals are too.
 */
function forFoldedText(token: string): string {
  if (/^ +$|^\\[s ]$/.test(token)) return '(?:\\s+)';
  // A dot crosses line wraps, so a greedy one would run to the end of the page.
  if (/^\.[*+]$/.test(token)) return `${token}?`;
  if (token.startsWith('(?')) return token.replace(/^\(\?i$/, '(?s');
  if (/^\\u\w{4}$/.test(token)) return `(?i:\\x{${token.slice(2)}})`;
  if (!/^(?:\[.|\\[pPx])/s.test(token)) return token.startsWith('\\') ? token : foldLiteral(token);
  return `(?i:${token.replace(/\\.| |[^\0-\x7f]/gsu, (member) => (member === ' ' ? '\\s' : member.startsWith('\\') ? member : foldLiteral(member)))})`;
}

/** A full-width bracket folds to an ASCII one, and must stay a literal. */
const foldLiteral = (character: string) =>
  character < '\x80' ? fold(character) : fold(character).replace(/[!-/:-@[-`{-~]/, '\\$&');

function compile(pattern: string): RE2JS {
  const source = composed(pattern).replace(TOKENS, forFoldedText);
  return RE2JS.compile(source, RE2JS.DOTALL | RE2JS.MULTILINE);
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
