// Text with a real language's statistics, on which the cost of a search depends: a few words everywhere, most rare.
import { range } from '../../shared/numbers.ts';
import { below, pick, type Random, randomFrom } from './random.ts';

const COMMONEST = 'the of and to in is for that with on as by'.split(' ');
const SYLLABLES = 'ba cor del fi gan hu jo kel lum mar ne os pra qui ros sel tur ul ven wi'.split(' ');

const coining = randomFrom('vocabulary');
const coin = () => Array.from({ length: 2 + below(3, coining) }, () => pick(SYLLABLES, coining)).join('');
const VOCABULARY = [...COMMONEST, ...range(1, 20_000).map(coin)];

/** Zipf's law: a word's frequency falls with its rank. */
const word = (random: Random) => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1];

export const words = (count: number, random: Random): string =>
  Array.from({ length: count }, () => word(random)).join(' ');

/** About 85 characters, which is also a line of a page. */
export const sentence = (random: Random): string => `${words(11, random)} ${below(10_000, random)}.`;

export const sentences = (count: number, random: Random): string[] =>
  Array.from({ length: count }, () => sentence(random));
