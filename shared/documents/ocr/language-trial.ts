// No model reads every language, and a scan does not name its own. So a few of its lines are read with each model,
// and the surest one reads the page.
import { groupBy } from '../collections.ts';
import { sharedWidth } from '../pdf/boxes.ts';
import type { Box } from '../pdf/types.ts';
import { charactersIn, confidenceOf, type OcrLine, type OcrWord, readLines, wordsIn } from './engine.ts';
import { type Grey, greyOf, sharpOf, stripOf } from './grey.ts';
import { ENGLISH, isLatin, languagesByScript } from './languages.ts';
import { isPlainRows } from './plain-rows.ts';
import { isDoubtful, SURE } from './text.ts';

export interface Reading {
  lines: OcrLine[];
  language: string;
}

/** A reading with this confidence, out of 100, is in the right script. */
const RIGHT_SCRIPT = 80;
/**
 * The two rounds of a trial. All confidences under the floor count alike, so that no model wins by guessing more boldly
 * at foreign words. Some models are quite sure of nonsense in a script that they lack, so a new script must lead by more.
 */
const ROUNDS = {
  script: { lines: 2, longest: 16, floor: 50, lead: 10 },
  language: { lines: 4, longest: 40, floor: 65, lead: 1 },
};
type Round = (typeof ROUNDS)['script'];
/** A whole page in a new script must be this sure, or lead the old reading by this much. Nonsense in Thai can reach 80. */
const NEW_SCRIPT = { sure: 85, lead: 20 };
/** No model gives a line more confidence than this. */
const SUREST = 97;
/** Of its width to its height. Anything shorter is a speck, a figure or text that runs downward. */
const SHORTEST_LINE = 4;
/** Between them, these two models notice the accents of any language, though they may give the wrong ones. */
const ACCENTS = { models: ['fra', 'pol'], lines: 6, longest: 40 };
const ACCENTED_LETTER = /(?![a-zA-Z])\p{sc=Latin}/u;
const ENGLISH_WORDS = /^(?:the|and|of|for|with|that|this|are|from|shall|will)$/i;
/** The English model's confidence in a line that is English, at least, and in one of another script, at most. */
const ENGLISH_LINE = 90;
const FOREIGN_LINE = 70;

const isEnglishWord = ({ text }: OcrWord) => ENGLISH_WORDS.test(text);
const isSentence = (words: readonly OcrWord[]) => words.filter(({ text }) => /\p{L}{2}/u.test(text)).length >= 5;

/** A bilingual page may read well as a whole, while the model only guesses at the lines of its other language. */
function hasForeignLines(lines: readonly OcrLine[]): boolean {
  const sentences = lines.filter(({ words }) => isSentence(words));
  const foreign = sentences.filter(({ words }) => confidenceOf(words) < FOREIGN_LINE && !words.some(isEnglishWord));
  return foreign.length >= Math.max(2, sentences.length / 5);
}

const notLatin = (words: readonly OcrWord[]) => words.filter(({ text }) => /(?!\p{sc=Latin})\p{L}/u.test(text));

/** Models of other scripts read Latin letters too, though without their accents, and that is no point in their favour. */
export function isInOwnScript(language: string, words: readonly OcrWord[]): boolean {
  return isLatin(language) || charactersIn(notLatin(words)) >= charactersIn(words) / 4;
}

/** The English model drops accents with full confidence, so its reading must also look like English. */
function fitsItsLanguage({ lines, language }: Reading): boolean {
  const words = wordsIn(lines).filter(({ text }) => /\p{L}{2}/u.test(text));
  const share = (test: (word: OcrWord) => boolean) => words.filter(test).length / words.length;
  if (language !== ENGLISH) return share(isDoubtful) < 0.04 && isInOwnScript(language, words);
  return share(isEnglishWord) > 0.04 && share(isDoubtful) < 0.4 && !hasForeignLines(lines);
}

/** So much of a line as is `longest` times its height, and holds its first doubtful word. */
function partOf({ words, left, top, right, bottom, rowHeight }: OcrLine, longest: number): Box {
  const width = longest * rowHeight;
  const start = Math.max(left, Math.min(words.find(isDoubtful)?.left ?? left, right - width));
  return { left: start, top, right: Math.min(right, start + width), bottom };
}

/** The lines that show most of what the present model lacks. */
function sampleOf(page: Grey, lines: readonly OcrLine[], size: Pick<Round, 'lines' | 'longest'>): Grey | undefined {
  const doubt = ({ words, left, right }: OcrLine) => (100 - confidenceOf(words)) * (right - left);
  const level = lines.filter(({ left, top, right, bottom }) => right - left >= SHORTEST_LINE * (bottom - top));
  const chosen = level.sort((a, b) => doubt(b) - doubt(a)).slice(0, size.lines);
  const parts = chosen.map((line) => partOf(line, size.longest));
  return parts.length > 0 ? stripOf(page, parts).strip : undefined;
}

/** The first language keeps its place unless another is sure and leads it. Nothing, where all of them only guess. */
async function surestOf([first, ...rivals]: readonly string[], page: Grey, lines: readonly OcrLine[], round: Round) {
  const sample = sampleOf(page, lines, round);
  if (!first || !sample || rivals.length === 0) return first;
  const scoreOf = async (language: string) => {
    const words = wordsIn(await readLines(sample, language, 'block'));
    const floored = words.map((word) => ({ ...word, confidence: Math.max(word.confidence, round.floor) }));
    return isInOwnScript(language, words) ? confidenceOf(floored) : 0;
  };
  const own = await scoreOf(first);
  let surest = own >= round.floor + 5 ? first : undefined;
  let toBeat = Math.max(own + round.lead, SURE);
  for (const rival of rivals) {
    if (toBeat >= SUREST) break;
    const score = await scoreOf(rival);
    if (score > toBeat) [surest, toBeat] = [rival, score];
  }
  return surest;
}

/** One model stands for each script. Japanese is tried as well, since the Chinese models cannot read its kana. */
const standInsForOtherScripts = (scripts: readonly string[][], present: string) =>
  scripts
    .flatMap((script) => script.filter((language, at) => language === 'jpn' || (at === 0 && !script.includes(present))))
    .filter((language) => language !== present);

/** Without an accent in sight, no other language in Latin letters has anything to add to the English reading. */
async function showsAccents(page: Grey, lines: readonly OcrLine[], atHand: readonly string[]): Promise<boolean> {
  const sample = sampleOf(page, lines, ACCENTS);
  if (!sample) return false;
  for (const language of ACCENTS.models.filter((model) => atHand.includes(model))) {
    const words = wordsIn(await readLines(sample, language, 'block'));
    if (words.some(({ text, confidence }) => confidence >= SURE && ACCENTED_LETTER.test(text))) return true;
  }
  return false;
}

/** A page on its head reads badly in every language. A few lines turned over show that at a fraction of a trial's cost. */
async function isUpsideDown(page: Grey, { lines, language }: Reading): Promise<boolean> {
  const sample = sampleOf(page, lines, ROUNDS.language);
  if (!sample || confidenceOf(wordsIn(lines)) >= SURE) return false;
  const turned = await greyOf((await sharpOf(sample)).rotate(180));
  return confidenceOf(wordsIn(await readLines(turned, language, 'block'))) >= RIGHT_SCRIPT + ROUNDS.script.lead;
}

/** The page as the model of its own language reads it, which may be the reading that it has. */
export async function inOwnLanguage(page: Grey, reading: Reading): Promise<Reading> {
  if (fitsItsLanguage(reading) || (await isUpsideDown(page, reading))) return reading;
  const { lines, language: present } = reading;
  // Any model would beat one that reads nothing in its own script, so such a page starts as a first page does.
  if (!isInOwnScript(present, wordsIn(lines))) return inOwnLanguage(page, await readIn(page, ENGLISH));
  const scripts = languagesByScript();
  const confidence = confidenceOf(wordsIn(lines));
  const isRightScript = confidence >= RIGHT_SCRIPT && !hasForeignLines(lines);
  const others = isRightScript ? [] : standInsForOtherScripts(scripts, present);
  const first = await surestOf([present, ...others], page, lines, ROUNDS.script);
  const kin = scripts.find((script) => first && script.includes(first));
  if (!first || !kin) return reading;
  if (present === ENGLISH && first === ENGLISH && !(await showsAccents(page, lines, kin))) return reading;

  // Lines that the present script reads well say nothing of the languages of another.
  const telling =
    first === present || isLatin(first) ? lines : lines.filter(({ words }) => confidenceOf(words) < RIGHT_SCRIPT);
  const language = await surestOf([...new Set([first, ...kin])], page, telling, ROUNDS.language);
  if (!language || language === present) return reading;
  const better = await readIn(page, language);
  const words = wordsIn(better.lines);
  // The words that English has mended are no proof of another script.
  const own = confidenceOf(isLatin(language) ? words : notLatin(words));
  const isNewScript = !kin.includes(present);
  const isProven = own > SURE + 5 && (!isNewScript || own > NEW_SCRIPT.sure || own > confidence + NEW_SCRIPT.lead);
  return isProven && confidenceOf(words) > confidence ? better : reading;
}

/** A brand among short words is no English line, since a word such as "по" looks just like "no". */
function isEnglishLine({ words }: OcrLine, english: readonly OcrWord[]): boolean {
  const isWhole = words.every((own) => english.some((word) => sharedWidth(own, word) > 0));
  return isWhole && confidenceOf(english) >= ENGLISH_LINE && isSentence(english) && english.some(isEnglishWord);
}

/** Takes each word that English reads better, or all of an English line: the Russian model is sure of "апа" for "and". */
function mended(line: OcrLine, english: readonly OcrWord[]): OcrLine {
  const inLine = (word: OcrWord) => ({ ...word, top: line.top, bottom: line.bottom, joined: false });
  if (isEnglishLine(line, english)) return { ...line, words: english.map(inLine) };
  let { words } = line;
  for (const word of english.filter(({ text, confidence }) => confidence >= RIGHT_SCRIPT && /[a-z]{2}/i.test(text))) {
    const covered = words.filter(
      ({ left, right }) => (left + right) / 2 > word.left && (left + right) / 2 < word.right,
    );
    if (confidenceOf(covered) + 10 > word.confidence) continue;
    words = words.flatMap((own) => (own === covered[0] ? inLine(word) : covered.includes(own) ? [] : own));
  }
  return { ...line, words };
}

/** The model of another script garbles an address, a brand or an English line, so English has a say on doubtful lines. */
async function withLatinWords(page: Grey, lines: OcrLine[]): Promise<OcrLine[]> {
  const doubtful = lines.filter(({ words }) => words.some(isDoubtful));
  if (doubtful.length === 0) return lines;
  const { strip, bottoms } = stripOf(page, doubtful);
  const lineOf = ({ top }: OcrWord) => doubtful[bottoms.findIndex((bottom) => top < bottom)];
  const english = groupBy(wordsIn(await readLines(strip, ENGLISH, 'block')), lineOf);
  return lines.map((line) => mended(line, english.get(line) ?? []));
}

export async function readIn(page: Grey, language: string): Promise<Reading> {
  const lines = await readLines(page, language, isPlainRows(page) ? 'block' : 'page');
  return { lines: isLatin(language) ? lines : await withLatinWords(page, lines), language };
}
