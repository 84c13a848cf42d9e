// Grades a reply where the known answer is a number.
import { AMOUNTS, isCurrency } from '../../shared/documents/tables/amounts.ts';

/** Only the first two are verdicts. The others take a reader to settle. */
export type ValueMatch = 'right' | 'wrong' | 'among others' | 'other sign' | 'no number';

interface Figure {
  /** A plain decimal, with as many places as were written. */
  digits: string;
  /** What a word or a percent sign after it multiplies it by. */
  scale?: number;
}

const SCALES: [name: string, scale: number][] = [
  ['%|per ?cent', 0.01],
  ['thousands?|k', 1e3],
  ['millions?|m[mn]?', 1e6],
  ['billions?|bn?', 1e9],
  ['trillions?|tn', 1e12],
];

/** A hyphen after a letter or a digit is no minus sign, and the digits of a name such as Q4 are no figure. */
const FIGURE = new RegExp(
  String.raw`(?<![\p{L}\d.])([-−–])?(?:(?:[A-Z]{0,3}\p{Sc}|USD|EUR|GBP) ?([-−–])?)?` +
    String.raw`(\d{1,3}(?:[ \u00a0\u202f']\d{3}(?!\d))+(?:[.,]\d+)?|\.?\d+(?:[.,]\d+)*)` +
    String.raw`(?:\s?(${SCALES.map(([name]) => name).join('|')})(?!\p{L}))?`,
  'giu',
);

const scaleOf = (word = '') => SCALES.find(([name]) => new RegExp(`^(${name})$`, 'i').test(word))?.[1];

function figuresIn(text: string): Figure[] {
  return [...text.matchAll(FIGURE)].flatMap(([, before, after, body = '', word]) => {
    const amount = AMOUNTS.parse(body, 0) ?? AMOUNTS.parse(body, 1);
    return amount ? { digits: (before || after ? '-' : '') + amount.digits, scale: scaleOf(word) } : [];
  });
}

/** The figure that an answer consists of, in the scale that its question asks for, as with "in USD millions". */
function knownFigure(answer: string, question: string): Figure | undefined {
  const [figure, ...others] = figuresIn(answer);
  const unit = answer.replace(FIGURE, '').trim();
  if (!figure || others.length > 0 || (unit && !isCurrency({ digits: '', unit }))) return undefined;
  const asked = /\bin (?:\S+ )?(thousands|millions|billions)\b/i.exec(question)?.[1];
  return { ...figure, scale: figure.scale ?? scaleOf(asked) };
}

const halfOfLastPlace = (digits: string) => 0.5 * 10 ** -(digits.split('.')[1]?.length ?? 0) * (1 + 1e-9);
const withoutZeros = (digits: string) => digits.replace(/(\.\d*?)0+$/, '$1');

function agreeInScales(known: Figure, given: Figure, knownScale: number, givenScale: number): boolean {
  const value = Number(known.digits) * knownScale;
  const gap = Math.abs(value - Number(given.digits) * givenScale);
  // A whole number may be a count, which 4.4 is not near enough to.
  const isRounded = known.digits.includes('.') || known.scale !== undefined;
  if (isRounded && gap <= halfOfLastPlace(known.digits) * knownScale) return true;
  const rounding = Math.max(
    halfOfLastPlace(withoutZeros(known.digits)) * knownScale,
    halfOfLastPlace(withoutZeros(given.digits)) * givenScale,
  );
  return gap <= Math.min(rounding, Math.abs(value) / 100);
}

/** Where only one of the two names its scale, the other may have left it unsaid. */
const agree = (known: Figure, given: Figure): boolean =>
  agreeInScales(known, given, known.scale ?? 1, given.scale ?? 1) ||
  (!(known.scale && given.scale) && agreeInScales(known, given, 1, 1));

/** The reply's last "Answer:" line, or else all of it, without the numbers that only say where something stands. */
function conclusionOf(reply: string): string {
  const plain = reply
    .replace(/[*_`]/g, '')
    .replace(/\b(?:pp?\.|pages?|slides?|parts?|sections?|tables?) ?\d+(?:[-–]\d+)?/gi, '');
  return [...plain.matchAll(/^[#> ]*(?:final )?answer:\s*(.+)/gim)].at(-1)?.[1] ?? plain;
}

/** Gives nothing where the known answer is not a number. */
export function matchByValue(question: string, answer: string, reply: string): ValueMatch | undefined {
  const known = knownFigure(answer, question);
  if (!known) return undefined;
  // A reply repeats its question's years and amounts. They count only where the answer is a choice among them.
  const asked = figuresIn(question);
  const repeated = new Set(asked.some((figure) => agree(known, figure)) ? [] : asked.map(({ digits }) => digits));
  const stated = figuresIn(conclusionOf(reply));
  if (stated.length === 0) return 'no number';
  const given = stated.filter(({ digits }) => !repeated.has(digits));
  const agreeing = given.filter((figure) => agree(known, figure));
  if (agreeing.length > 0) return agreeing.length === given.length ? 'right' : 'among others';
  // "It fell by 3%" says -3%.
  const opposite = { ...known, digits: known.digits.startsWith('-') ? known.digits.slice(1) : `-${known.digits}` };
  return given.some((figure) => agree(opposite, figure)) ? 'other sign' : 'wrong';
}
