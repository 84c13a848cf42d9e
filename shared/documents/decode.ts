import { isAscii } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { range } from '../numbers.ts';
import type { Hints } from './types.ts';

const DETECTION = {
  encodingEra: chardet.EncodingEra.MODERN_WEB,
  preferSuperset: true,
  compatNames: false,
  ignoreThreshold: true,
  // A file's first accent may stand on its last line.
  maxBytes: Number.MAX_SAFE_INTEGER,
};

/** Without the first, a file with a byte order mark is reported as plain UTF-8. */
const UNKNOWN_TO_ICONV = [
  'utf-8-sig',
  'euc_jis_2004',
  'shift_jis_2004',
  'iso2022_jp_2',
  'iso2022_jp_2004',
  'iso2022_jp_ext',
];

/** The code page in which Windows, and so Excel, saves text: by the script of a language, or else by the language. */
const CODE_PAGES = Object.entries({
  cp1251: ['Cyrl'],
  cp1253: ['Grek'],
  cp1255: ['Hebr'],
  cp1256: ['Arab'],
  cp874: ['Thai'],
  cp932: ['Jpan'],
  gb18030: ['Hans'],
  big5hkscs: ['Hant'],
  cp949: ['Kore'],
  cp1250: ['bs', 'cs', 'hr', 'hu', 'pl', 'ro', 'sk', 'sl', 'sq', 'sr'],
  cp1254: ['az', 'tr', 'uz'],
  cp1257: ['et', 'lt', 'lv'],
  cp1258: ['vi'],
});

const WESTERN = 'cp1252';
const OTHER_LATIN = ['cp1250', 'cp1254', 'cp1257', 'cp1258'];

/** Added to the confidence in the sender's code page. The few accents of a table earn less, and a sentence more. */
const HEAD_START = 0.05;
/** Browsers are in English anywhere, so English counts for less, and the less the more different letters are in doubt. */
const ENGLISH_HEAD_START = 0.015;

function headStartOf(tag: string, bytes: Uint8Array): number {
  if (new Intl.Locale(tag).language !== 'en' || isAscii(bytes)) return HEAD_START;
  // A buffer's search is native, and far faster than an array's.
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const inDoubt = range(0x80, 0xff).filter((byte) => buffer.includes(byte));
  return ENGLISH_HEAD_START / inDoubt.length;
}

function codePageOf(tag: string): string {
  const { script = '', language } = new Intl.Locale(tag).maximize();
  return CODE_PAGES.find(([, users]) => users.includes(script) || users.includes(language))?.[0] ?? WESTERN;
}

/** The encoding of a text, under a name that iconv-lite knows. */
export function encodingOf(bytes: Uint8Array, { encoding, language }: Hints = {}): string {
  if (encoding) return encoding;
  const expected = language && codePageOf(language);
  const headStart = language ? headStartOf(language, bytes) : 0;
  // English words in a table would vote for every Latin code page, and say nothing of its other letters.
  const isWestern = !expected || expected === WESTERN;
  const rivals = isWestern ? [] : OTHER_LATIN.filter((name) => name !== expected);
  const guesses = chardet.detectAll(bytes, { ...DETECTION, excludeEncodings: [...UNKNOWN_TO_ICONV, ...rivals] });
  const score = (guess: chardet.DetectionResult) => {
    if (guess.encoding === expected) return guess.confidence + headStart;
    return !isWestern && guess.encoding === WESTERN && guess.language === 'en' ? 0 : guess.confidence;
  };
  const best = guesses.sort((a, b) => score(b) - score(a))[0]?.encoding ?? 'utf-8';
  // Plain ASCII fits every code page, so naming one would suggest a doubt where there is none.
  return best.startsWith('utf') || !isAscii(bytes) ? best : 'utf-8';
}

export const decode = (bytes: Uint8Array, encoding = encodingOf(bytes)): string =>
  iconv.decode(Buffer.from(bytes), encoding);
