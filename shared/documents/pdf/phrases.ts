import { YELLOW } from '../colours.ts';
import { struckOut } from '../marks.ts';
import { inColour } from '../spans.ts';
import { ByHeight, extentOf, levelOf, middleOf, type Rules, sharedWidth, widthOf } from './boxes.ts';
import { cleanLine, LEADER } from './clean-text.ts';
import { inTypedOrder, RIGHT_TO_LEFT } from './right-to-left.ts';
import type { Line, Markup, Word } from './types.ts';
import { CELL_GAP, isFigure } from './wording.ts';

/** In font sizes. */
const LEVEL = 0.62;
const RAISED = 0.18;
const TOUCHING = 0.12;
/** Two figures that are further apart than a space is wide are two cells. */
const FIGURE_GAP = 0.45;
const WHOLE_LEADER = new RegExp(`^${LEADER.source}$`);
const ORDINAL = /^(?:st|nd|rd|th|er|re|ème|e|[oaº°ª])\b/i;
/** TeX draws an accent apart from its letter. */
const ACCENT = /^[´¨ˆ˜¸˘ˇ˙]$/;
const SLASH = /^[/⁄∕]/;
const IDEOGRAPH = /^[\u3000-\u9fff\uff00-\uffef]$/;

const isLeader = ({ text }: Word) =>
  text.length > 3 && text.charCodeAt(0) === text.charCodeAt(2) && WHOLE_LEADER.test(text);
const grouped = (text: string) => (/[ +−–-]/.test(text.slice(1)) ? `(${text})` : text);

/** The words around a fraction's bar, if the word at this index is the first of its denominator. */
function fractionAt(words: readonly Word[], index: number, rules: Rules): { from: number; to: number } | undefined {
  const above = words[index - 1];
  const below = words[index];
  if (!above || !below) return undefined;
  const { size } = below.style;
  const drop = below.baseline - above.baseline;
  if (drop < 0.6 * size || drop > 2.2 * size || below.left > above.right || above.right - below.left > 25 * size)
    return undefined;
  for (const bar of rules.level.between(above.baseline, below.baseline - size / 2)) {
    if (below.left < bar.left - 2 || above.right > bar.right + 2) continue;
    const isOn = (word: Word | undefined, { baseline }: Word) =>
      word && sharedWidth(word, bar) > widthOf(word) - 2 && Math.abs(word.baseline - baseline) < 0.5 * size;
    if (!isOn(above, above) || !isOn(below, below)) continue;
    let [from, to] = [index - 1, index + 1];
    while (isOn(words[from - 1], above)) from--;
    while (isOn(words[to], below)) to++;
    const [over, under] = [extentOf(words.slice(from, index)), extentOf(words.slice(index, to))];
    const isCentred = Math.abs(middleOf(over) - middleOf(under)) < 0.3 * size;
    const fits = widthOf(bar) - Math.max(widthOf(over), widthOf(under)) < size;
    // The rule over a total has no text level with it.
    const isInLine = [words[from - 1], words[to]].some((word) => {
      const depth = word ? (word.baseline - levelOf(bar)) / word.style.size : 0;
      return word && depth > 0.05 && depth < 0.6 && sharedWidth(word, bar) > -1.5 * word.style.size;
    });
    if (isCentred && fits && isInLine) return { from, to };
  }
  return undefined;
}

/** A fraction that is set over and under a bar becomes one word: 3/4, or (a + b)/2. */
function withFractions(words: readonly Word[], rules: Rules): readonly Word[] {
  if (rules.level.isEmpty) return words;
  const result: Word[] = [];
  let done = 0;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const found = fractionAt(words, index, rules);
    if (!found || found.from < done) {
      result.push(word);
      continue;
    }
    const [over, under] = [words.slice(found.from, index), words.slice(index, found.to)];
    result.length -= over.length;
    const baseline = ((over[0]?.baseline ?? 0) + word.baseline) / 2;
    const host = [result.at(-1), words[found.to]].find(
      (other) => other && Math.abs(other.baseline - baseline) < other.style.size / 2,
    );
    const text = `${grouped(plainText(over))}/${grouped(plainText(under))}`;
    result.push({
      ...word,
      ...extentOf([...over, ...under]),
      text,
      baseline: host?.baseline ?? baseline,
      style: host?.style ?? word.style,
      joint: ' ',
    });
    done = found.to;
    index = found.to - 1;
  }
  return result;
}

/** What stands between two words of one line. PDFium ends a line wherever the height changes. */
function jointOf(before: Word, word: Word): string {
  if (word.joint !== '\n') return word.joint;
  return word.turned || word.left - before.right > TOUCHING * before.style.size ? ' ' : '';
}

/**
 * Each word's text with what goes before it. Raised and lowered signs are marked where they would run into a number:
 * 10^-6 is no subtraction, 5.2^1 is not 5.21, and 2 1/2 is not 21/2.
 */
function textsOf(words: readonly Word[], main: Word): string[] {
  const shiftOf = (word: Word | undefined) => {
    const rise = word && !word.turned ? (main.baseline - word.baseline) / main.style.size : 0;
    const isSmall = word && word.style.size < 0.9 * main.style.size;
    return Math.abs(rise) > (isSmall ? RAISED / 3 : RAISED) ? Math.sign(rise) : 0;
  };
  return words.map((word, index) => {
    const before = words[index - 1];
    const { text } = word;
    if (!before) return text;
    const joint = jointOf(before, word);
    if (word.baseline === before.baseline) return joint + text;
    const [shift, shiftBefore] = [shiftOf(word), shiftOf(before)];
    if (shift === shiftBefore) return joint + text;
    const followsDigit = /\d$/.test(before.text);
    if (shift > 0) {
      const isNumerator =
        /^\d+[/⁄∕]$/.test(text) ||
        (/^\d+$/.test(text) &&
          SLASH.test(words[index + 1]?.text ?? '') &&
          /^.\d/.test(`${words[index + 1]?.text}${words[index + 2]?.text}`));
      if (isNumerator) return ` ${text}`;
      const isNear = word.left - before.right < 0.25 * main.style.size;
      const isExponent =
        /^[-−–+]?\d|^[-−–]$/.test(text) || (followsDigit && /^[\p{L}(]/u.test(text) && !ORDINAL.test(text));
      return isExponent && (isNear || (followsDigit && /^\d/.test(text))) ? `^${text}` : joint + text;
    }
    if (shift < 0) return followsDigit && !joint && /^\d/.test(text) ? `_${text}` : joint + text;
    // A footnote's own number stands before its first word.
    const runsIn = followsDigit && (index === 1 && shiftBefore > 0 ? /^[\p{L}\d]/u : /^\d/).test(text);
    return (runsIn ? ' ' : joint) + text;
  });
}

/** The word that says how a phrase is set. Bullets, section numbers and footnote marks are often set differently. */
function mainWordOf(words: readonly Word[]): Word {
  let main = words[0] as Word;
  for (const word of words) {
    if (word.style.size < 0.85 * main.style.size && word.baseline !== main.baseline) continue;
    if (/\p{L}/u.test(word.text) && !/^\(\w\)$/.test(word.text)) return word;
    if (word.style.size > main.style.size) main = word;
  }
  return main;
}

const plainText = (words: readonly Word[]) => textsOf(words, mainWordOf(words)).join('');

/** The text of words that stand together, for a comment to quote. */
export function passageOf(words: readonly Word[]): string {
  const text = words.map(({ joint, text }) => (joint ? ` ${text}` : text)).join('');
  return cleanLine(RIGHT_TO_LEFT.test(text) ? inTypedOrder(text, false) : text);
}

const MARKS: [keyof Markup, (text: string, markup: Markup) => string][] = [
  ['struck', struckOut],
  ['highlighted', (text, { highlighted = YELLOW }) => inColour(text, highlighted)],
];

/** Joins the texts, with one mark around each run of words that share it. */
function withMarks(words: readonly Word[], texts: readonly string[], marks = MARKS): string {
  const [first, ...others] = marks;
  if (!first) return texts.join('');
  const [name, mark] = first;
  let [joined, from] = ['', 0];
  for (const [index, { markup }] of words.entries()) {
    if (index + 1 < words.length && markup?.[name] === words[index + 1]?.markup?.[name]) continue;
    const text = withMarks(words.slice(from, index + 1), texts.slice(from, index + 1), others);
    joined += markup?.[name]
      ? (text.startsWith(' ') ? ' ' : '') + mark(text.trim().replace(/\ufffe$/, '-'), markup)
      : text;
    from = index + 1;
  }
  return joined;
}

function textOfPhrase(words: readonly Word[], main: Word, isRightToLeft: boolean): string {
  const texts = textsOf(words, main);
  const text = words.some(({ markup }) => markup) ? withMarks(words, texts) : texts.join('');
  return RIGHT_TO_LEFT.test(text) ? inTypedOrder(text, isRightToLeft) : text;
}

function phraseOf(words: readonly Word[], isRightToLeft: boolean): Line {
  const only = words[0] as Word;
  if (words.length === 1 && only.start !== undefined && !only.markup) {
    const { left, right, baseline, style, turned, tabbed } = only;
    return { text: cleanLine(only.text), left, right, baseline, style, mixed: false, turned, tabbed };
  }
  const main = mainWordOf(words);
  const { style, baseline, turned } = main;
  const last = words.findLast((word) => word.style === style || /\p{L}/u.test(word.text))?.style ?? style;
  const { left, right } = extentOf(words);
  const text = cleanLine(textOfPhrase(words, main, isRightToLeft));
  return {
    text,
    left,
    right,
    baseline,
    style,
    mixed: style.bold !== last.bold || style.color !== last.color,
    turned,
    tabbed: words[0]?.tabbed,
  };
}

/** Ideographs that are drawn one by one, each under the last. */
function runsDown(before: Word, word: Word): boolean {
  const drop = (word.baseline - before.baseline) / word.style.size;
  const isUnder = drop > 0.8 && drop < 1.15 && Math.abs(word.left - before.left) < word.style.size / 2;
  return isUnder && IDEOGRAPH.test(before.text) && IDEOGRAPH.test(word.text);
}

function goesOn(phrase: readonly Word[], word: Word, next: Word | undefined, rules: Rules): boolean {
  const before = phrase[phrase.length - 1] as Word;
  if (before.turned || word.turned) return before.turned === word.turned && word.joint !== '\n';
  const size = Math.max(before.style.size, word.style.size);
  const gap = (word.left - before.right) / size;
  if (
    gap > CELL_GAP ||
    (word.tabbed && word.baseline === before.baseline) ||
    gap < -1 ||
    isLeader(before) ||
    isLeader(word)
  )
    return false;
  const isLevel = (other: Word | undefined) =>
    other && Math.abs(word.baseline - other.baseline) < LEVEL * Math.max(size, other.style.size);
  if (!isLevel(before) && !isLevel(phrase[0])) return false;
  // The currency sign of the next cell may stand close behind a figure or a label.
  if (
    word.text.length === 1 &&
    word.joint &&
    /\p{Sc}/u.test(word.text) &&
    next &&
    Math.abs(next.baseline - word.baseline) < size / 2
  ) {
    const isForNext =
      word.text === '$'
        ? isFigure(before.text) || /^[%)]$/.test(before.text) || next.left - word.right > CELL_GAP * size
        : gap > FIGURE_GAP;
    if (isForNext && isFigure(next.text)) return false;
  }
  if (gap > 0 && rules.isUprightBetween(before, word)) return false;
  if (gap < FIGURE_GAP) return true;
  const isTypewriter = Math.abs(widthOf(word) / word.text.length - gap * size) < 0.03 * size;
  return !(phrase.length <= 2 && !isTypewriter && isFigure(before.text) && isFigure(word.text));
}

/** Browsers draw exponents and footnote marks after their paragraph. Each is put back behind the word that it follows. */
function withStraysInPlace(groups: Word[][]): Word[][] {
  const baselineOf = ([first]: Word[]) => first?.baseline ?? 0;
  let hosts: ByHeight<Word[]> | undefined;
  let lowest = -Infinity;
  return groups.filter((stray) => {
    const [first, last] = [stray[0] as Word, stray[stray.length - 1] as Word];
    // Only what stands higher than text that was drawn before it can have strayed.
    const isLate = first.baseline < lowest - first.style.size / 5;
    lowest = Math.max(lowest, first.baseline);
    if (!isLate || stray.length > 3 || first.turned || last.right - first.left > 4 * first.style.size) return true;
    hosts ??= new ByHeight(groups, baselineOf);
    for (const host of hosts.between(first.baseline - first.style.size / 2, first.baseline + 1.2 * first.style.size)) {
      if (host === stray || (host[0]?.left ?? Infinity) >= first.left) continue;
      const at = host.findLastIndex(({ left }) => left < first.left);
      const [before, after] = [host[at] as Word, host[at + 1]];
      const { size } = before.style;
      const gap = (first.left - before.right) / size;
      const fits = after ? last.right < after.left + 1 : first.style.size < 0.9 * size && gap < 0.3;
      if (before.turned || gap < -0.15 || !fits || Math.abs(first.baseline - before.baseline) > LEVEL * size) continue;
      if (after) after.joint = '\n';
      host.splice(at + 1, 0, { ...first, joint: '\n' }, ...stray.slice(1));
      stray.length = 0;
      return false;
    }
    return true;
  });
}

/** In the order of drawing. */
export function phrasesOf(drawn: readonly Word[], rules: Rules, isRightToLeft: boolean): Line[] {
  const words = withFractions(drawn, rules);
  const groups: Word[][] = [];
  let group: Word[] | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const before = group?.[group.length - 1];
    if (before && runsDown(before, word)) {
      before.turned = true;
      group?.push({ ...word, turned: true, joint: '' });
    } else if (group && goesOn(group, word, words[index + 1], rules)) group.push(word);
    else {
      group = [word];
      groups.push(group);
    }
  }
  return withStraysInPlace(groups)
    .map((each) => phraseOf(each, isRightToLeft))
    .filter(({ text }) => text && !ACCENT.test(text));
}
