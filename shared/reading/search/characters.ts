// What a UTF-16 unit of folded text is. A table answers this many times as fast as a regex.

/** The scripts in which a line may break after any character, as the inside of a character class. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

export const LETTER = 1;
export const DIGIT = 2;
export const SPACE = 3;
/** A letter of a script without case. */
export const CASELESS = 4;
/** One of those in a script that is also without spaces. Half of a surrogate pair may be a Chinese character, so it counts. */
export const CASELESS_UNSPACED = 5;
export const OTHER = 6;

const TESTS: [number, RegExp][] = [
  [LETTER, /[\p{Ll}\p{Lu}]/u],
  [DIGIT, /\d/],
  [SPACE, /\s/],
  [CASELESS_UNSPACED, new RegExp(`(?=[\\p{Lo}\\p{Lm}\\p{M}])[${UNSPACED}]|\\p{Cs}`, 'u')],
  [CASELESS, /[\p{Lo}\p{Lm}\p{M}]/u],
];

const kinds = new Uint8Array(2 ** 16);

function learnKindOf(code: number): number {
  const [kind = OTHER] = TESTS.find(([, pattern]) => pattern.test(String.fromCharCode(code))) ?? [];
  kinds[code] = kind;
  return kind;
}

export const kindOf = (code: number): number => kinds[code] || learnKindOf(code);

export const kindAt = (text: Uint16Array, at: number): number =>
  at >= 0 && at < text.length ? kindOf(text[at] ?? 0) : OTHER;

let scratch = Buffer.alloc(0);

/** A text's units, which a loop reads twice as fast as a string. The next call overwrites them. */
export function unitsOf(text: string): Uint16Array {
  if (scratch.length < 2 * text.length) scratch = Buffer.alloc(4 * text.length);
  return new Uint16Array(scratch.buffer, 0, scratch.write(text, 'utf16le') / 2);
}

export const textOf = ({ buffer, byteOffset, byteLength }: Uint16Array): string =>
  Buffer.from(buffer, byteOffset, byteLength).toString('utf16le');

/** What may stand between the digits of one number. */
export const NUMBER_MARKS = "., '";
