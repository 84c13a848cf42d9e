// No model reads every language, and a scan does not name its own. So a few of its lines are read with each model,
// and the surest one reads the page.
import { charactersIn, confidenceOf, type OcrLine, type OcrWord, readLines, wordsIn } from './engine.ts';
import { type Grey, greyOf, sharpOf, stripOf } from './grey.ts';
import { ENGLISH, isLatin, languagesByScript } from './languages.ts';

export interface Reading {
  lines: OcrLine[];
  language: string;
}

/** Confidences, out of 100. A word below the first is doubtful. A reading above the second is in the right script. */
const DOUBTFUL = 70;
const RIGHT_SCRIPT = 80;
/**
 * The two rounds of a trial. All confidences under the floor count alike, so that no model wins by guessing more boldly
 * at foreign words. Some models are quite sure of nonsense in a script that they lack, so a new script must lead by more.
 */
const ROUNDS = { script: { lines: 2, floor: 50, lead: 10 }, language: { lines: 4, floor: 65, lead: 1 } };
type Round = (typeof ROUNDS)['script'];
/** Of its width to its height. Anything shorter is a speck, a figure or text that runs downward. */
const SHORTEST_LINE = 4;
const ENGLISH_WORDS = /^(?:the|and|of|for|with|that|this|are|from|shall|will)$/i;

export const isDoubtful = ({ confidence, text }: OcrWord) => confidence < DOUBTFUL && /\p{L}/u.test(text);

/** Models of other scripts read Latin letters too, though without their accents, and that is no point in their favour. */
function isInOwnScript(language: string, words: readonly OcrWord[]): boolean {
  const notLatin = words.filter(({ text }) => /(?!\p{sc=Latin})\p{L}/u.test(text));
  return isLatin(language) || charactersIn(notLatin) >= charactersIn(words) / 4;
}

/** The English model drops accents with full confidence, so its reading must also look like English. */
function fitsItsLanguage({ lines, language }: Reading): boolean {
  const words = wordsIn(lines).filter(({ text }) => /\p{L}{2}/u.test(text));
  const share = (test: (word: OcrWord) => boolean) => words.filter(test).length / words.length;
  if (language !== ENGLISH) return share(isDoubtful) < 0.04 && isInOwnScript(language, words);
  return share(({ text }) => ENGLISH_WORDS.test(text)) > 0.04 && share(isDoubtful) < 0.4;
}

/** The lines that show most of what the present model lacks. */
function sampleOf(page: Grey, lines: readonly OcrLine[], count: number): Grey | undefined {
  const doubt = ({ words, left, right }: OcrLine) => (100 - confidenceOf(words)) * (right - left);
  const level = lines.filter(({ left, top, right, bottom }) => right - left >= SHORTEST_LINE * (bottom - top));
  const chosen = level.sort((a, b) => doubt(b) - doubt(a)).slice(0, count);
  return chosen.length > 0 ? stripOf(page, chosen).strip : undefined;
}

/** The first language keeps its place unless another leads it. Nothing, where all of them only guess. */
async function surestOf(languages: readonly string[], page: Grey, lines: readonly OcrLine[], round: Round) {
  const sample = sampleOf(page, lines, round.lines);
  if (!sample || languages.length < 2) return languages[0];
  const scores: number[] = [];
  for (const language of languages) {
    const words = wordsIn(await readLines(sample, language, 'block'));
    const floored = words.map((word) => ({ ...word, confidence: Math.max(word.confidence, round.floor) }));
    scores.push(isInOwnScript(language, words) ? confidenceOf(floored) : 0);
  }
  const best = Math.max(...scores);
  if (best < round.floor + 5) return undefined;
  return languages[best > (scores[0] ?? 0) + round.lead ? scores.indexOf(best) : 0];
}

/** A page on its head reads badly in every language. A few lines turned over show that at a fraction of a trial's cost. */
async function isUpsideDown(page: Grey, { lines, language }: Reading): Promise<boolean> {
  const sample = sampleOf(page, lines, ROUNDS.language.lines);
  if (!sample || confidenceOf(wordsIn(lines)) >= DOUBTFUL) return false;
  const turned = await greyOf((await sharpOf(sample)).rotate(180));
  return confidenceOf(wordsIn(await readLines(turned, language, 'block'))) >= RIGHT_SCRIPT + ROUNDS.script.lead;
}

/** The page as the model of its own language reads it, which may be the reading that it has. */
export async function inOwnLanguage(page: Grey, reading: Reading): Promise<Reading> {
  if (fitsItsLanguage(reading) || (await isUpsideDown(page, reading))) return reading;
  const { lines, language: present } = reading;
  const scripts = languagesByScript();
  const confidence = isInOwnScript(present, wordsIn(lines)) ? confidenceOf(wordsIn(lines)) : 0;
  const others = confidence >= RIGHT_SCRIPT ? [] : scripts.filter((script) => !script.includes(present));
  const candidates = [present, ...others.flatMap((script) => script.slice(0, 1))];
  const first = await surestOf(candidates, page, lines, ROUNDS.script);
  const kin = scripts.find((script) => first && script.includes(first));
  if (!first || !kin) return reading;

  // Lines that the present script reads well say nothing of the languages of another.
  const telling =
    first === present || isLatin(first) ? lines : lines.filter(({ words }) => confidenceOf(words) < RIGHT_SCRIPT);
  const language = await surestOf([...new Set([first, ...kin])], page, telling, ROUNDS.language);
  if (!language || language === present) return reading;
  const better = await readIn(page, language);
  return confidenceOf(wordsIn(better.lines)) > Math.max(confidence, DOUBTFUL + 5) ? better : reading;
}

/** The model of another script garbles an address, a brand or an English line, so English has a say on doubtful words. */
async function withLatinWords(page: Grey, lines: OcrLine[]): Promise<OcrLine[]> {
  const doubtful = lines.filter(({ words }) => words.some(isDoubtful));
  if (doubtful.length === 0) return lines;
  const { strip, bottoms } = stripOf(page, doubtful);
  const english = wordsIn(await readLines(strip, ENGLISH, 'block'));
  const lineOf = ({ top }: OcrWord) => doubtful[bottoms.findIndex((bottom) => top < bottom)];
  const mended = new Map(doubtful.map((line) => [line, line.words]));
  for (const word of english.filter(({ text, confidence }) => confidence >= RIGHT_SCRIPT && /[a-z]{2}/i.test(text))) {
    const line = lineOf(word);
    const words = (line && mended.get(line)) ?? [];
    const covered = words.filter(
      ({ left, right }) => (left + right) / 2 > word.left && (left + right) / 2 < word.right,
    );
    if (!line || confidenceOf(covered) + 10 > word.confidence) continue;
    const replacement = { ...word, top: line.top, bottom: line.bottom, joined: false };
    mended.set(
      line,
      words.flatMap((own) => (own === covered[0] ? replacement : covered.includes(own) ? [] : own)),
    );
  }
  return lines.map((line) => ({ ...line, words: mended.get(line) ?? line.words }));
}

export async function readIn(page: Grey, language: string): Promise<Reading> {
  const lines = await readLines(page, language);
  return { lines: isLatin(language) ? lines : await withLatinWords(page, lines), language };
}
