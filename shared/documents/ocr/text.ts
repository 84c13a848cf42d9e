// From Tesseract's words to text that says where it is unsure.
import { charactersIn, confidenceOf, type OcrLine, type OcrWord, wordsIn } from './engine.ts';
import { NOTICES, UNSURE_MARK } from './progress.ts';

/** Confidences, out of 100. A wrong digit looks as good as a right one, and a wrong letter seldom does. */
const UNSURE = { figure: 90, word: 50 };
/** Below this, a line is Tesseract's reading of a photograph or of a chart's strokes. */
const NOISE = 35;
export const SURE = 70;
/** On average. Below this, Tesseract is spelling out a handwriting, or a script that it has no model of. */
const LEGIBLE = 55;
/** So many characters are text, however badly they read. */
export const SOME_TEXT = 100;

function isUnsure({ text, confidence }: OcrWord): boolean {
  return /\p{N}/u.test(text) ? confidence < UNSURE.figure : /\p{L}/u.test(text) && confidence < UNSURE.word;
}

export const isDoubtful = ({ confidence, text }: OcrWord) => confidence < SURE && /\p{L}/u.test(text);

/** A chart's strokes and a photograph's edges read as stray letters. Text has a sure word or figure of some length. */
export const isText = ({ words }: OcrLine) =>
  confidenceOf(words) >= 50 &&
  words.some(({ text, confidence }) => confidence >= SURE && /[\p{L}\p{N}]{3}|\p{N}\W?\p{N}|\p{Lo}/u.test(text));

export const wordText = (word: OcrWord) => (isUnsure(word) ? word.text + UNSURE_MARK : word.text);

export const lineText = ({ words }: Pick<OcrLine, 'words'>) =>
  words.map((word, index) => (index === 0 || word.joined ? '' : ' ') + wordText(word)).join('');

/** The lines worth keeping. Guesses are left out where they prevail, since a figure among them would be believed. */
export function legibleLines(lines: readonly OcrLine[]): { kept: OcrLine[]; notices: string[] } {
  const isLegible = confidenceOf(wordsIn(lines)) >= LEGIBLE;
  const kept = lines.filter(
    ({ words }) =>
      confidenceOf(words) >= (isLegible ? NOISE : SURE) && words.some(({ text }) => /[\p{L}\p{N}]/u.test(text)),
  );
  const dropped = charactersIn(wordsIn(lines)) - charactersIn(wordsIn(kept));
  const notices = [
    ...(wordsIn(kept).some(isUnsure) ? [NOTICES.unsure] : []),
    ...(dropped >= SOME_TEXT ? [NOTICES.illegible] : []),
  ];
  return { kept, notices };
}
