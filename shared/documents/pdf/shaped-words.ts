// The words of a page in Arabic, Hebrew, Thai or an Indic script. PDFium's own text of these has spaces inside words,
// syllables twice and signs on the wrong side of numbers, so it is put together again from the glyphs.
import { middleOf, widthOf } from './boxes.ts';
import { LINE_END_HYPHEN } from './clean-text.ts';
import type { Glyphs } from './glyphs.ts';
import { type Handle, pdfium, withBytes } from './pdfium.ts';
import { RIGHT_TO_LEFT } from './right-to-left.ts';
import { symbolOf } from './symbols.ts';
import type { Word } from './types.ts';

const SHAPED = /[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const MARK = /^\p{Mn}+$/u;
/** In font sizes. The end of a syllable that the file spells out is known only roughly. */
const WORD_GAP = 0.17;
const WORD_GAP_AFTER_SYLLABLE = 0.9;
const SAME_LINE = 0.7;

export const hasShapedScript = (text: string): boolean => SHAPED.test(text);

/** A glyph, or several that the file spells out as one syllable. */
interface Cluster extends Word {
  object: Handle;
  /** The marked content that spells it out. */
  spelling: Handle;
}

function spellingOf(object: Handle, key: Handle): Handle {
  for (let index = pdfium.FPDFPageObj_CountMarks(object) - 1; index >= 0; index--) {
    const mark = pdfium.FPDFPageObj_GetMark(object, index);
    if (pdfium.FPDFPageObjMark_GetParamValueType(mark, key)) return mark;
  }
  return 0;
}

function clustersOf(glyphs: Glyphs, key: Handle): Cluster[] {
  const clusters: Cluster[] = [];
  const spelled = new Map<Handle, Cluster>();
  let joint: Word['joint'] = '\n';
  for (let offset = 0; offset < glyphs.text.length; offset++) {
    const character = glyphs.text.charAt(offset);
    // In right-to-left text, PDFium does not own up to the spaces that it puts in. They have no width.
    if (/\s/.test(character) && (glyphs.isGeneratedAt(offset) || widthOf(glyphs.boxAt(offset)) === 0)) {
      if (joint !== '\n') joint = character === ' ' ? ' ' : '\n';
      continue;
    }
    const object = glyphs.objectAt(offset);
    const { x, y } = glyphs.originAt(offset);
    const right = glyphs.endAt(offset);
    const spelling = spellingOf(object, key);
    const [first, last] = [spelled.get(spelling), clusters.at(-1)];
    // PDFium repeats the spelling for each further piece of text that it covers.
    if (first && first.object !== object) first.right = Math.max(first.right, right);
    else if (
      last?.object === object &&
      (spelling || (last.left === x && last.baseline === y && !MARK.test(character)))
    ) {
      last.text += character;
      last.right = Math.max(last.right, right);
    } else {
      const { face, style, turned } = glyphs.settingAt(offset);
      const text = face.symbols ? symbolOf(character, face.symbols, (right - x) / style.size) : character;
      const cluster = { text, left: x, right, baseline: y, style, turned, joint, object, spelling };
      clusters.push(cluster);
      if (spelling) spelled.set(spelling, cluster);
    }
    joint = '';
  }
  return clusters;
}

/** The runs of clusters that are drawn one after the other at one height. */
function linesOf(clusters: readonly Cluster[]): Cluster[][] {
  const lines: Cluster[][] = [];
  for (const cluster of clusters) {
    const first = lines.at(-1)?.[0];
    const isLevel = first && Math.abs(cluster.baseline - first.baseline) < SAME_LINE * first.style.size;
    if (isLevel || (first?.turned && cluster.turned) || (first && MARK.test(cluster.text))) lines.at(-1)?.push(cluster);
    else lines.push([cluster]);
  }
  return lines;
}

const reversed = (text: string) => [...text].reverse().join('');

/**
 * A line's clusters from left to right. The letters of a ligature run that way too, and a vowel sign stands left of its
 * letter, so that all is in order once the line is turned round.
 */
function leftToRight(line: readonly Cluster[]): Cluster[] {
  // Some files let one glyph stand for a right-to-left word and the first letter of the Latin word after it.
  const isLatin = ({ text }: Cluster) => Number(/^[a-z]+$/i.test(text));
  const letters = line
    .filter(({ text }) => !MARK.test(text))
    .sort((a, b) => middleOf(a) - middleOf(b) || isLatin(a) - isLatin(b));
  // PDFium has turned these round already, unless it took them apart itself.
  for (const letter of letters) {
    if (/^(?:ل[آأإا]|الله|لله)$/.test(letter.text)) letter.text = reversed(letter.text);
  }
  for (const mark of line.filter(({ text }) => MARK.test(text))) {
    const middle = middleOf(mark);
    const base = letters.findLast(({ left, text }) => left <= middle && text !== ' ') ?? letters[0];
    if (base) base.text = mark.text + base.text;
  }
  return letters;
}

function wordsOfLine(line: readonly Cluster[]): Word[] {
  const isRightToLeft = line.some(({ text }) => RIGHT_TO_LEFT.test(text));
  const hasSpaces = line.some(({ text }) => text === ' ');
  const words: Word[] = [];
  let before: Cluster | undefined;
  for (const cluster of isRightToLeft && !line[0]?.turned ? leftToRight(line) : line) {
    const { text, left, right, baseline, style, turned } = cluster;
    const word = words.at(-1);
    if (!text.trim()) {
      before = undefined;
      continue;
    }
    const gap = word ? (left - word.right) / style.size : 0;
    const isRough = before?.spelling && (hasSpaces || !isRightToLeft);
    const touches = turned ? !cluster.joint : gap < (isRough ? WORD_GAP_AFTER_SYLLABLE : WORD_GAP) && gap > -2;
    const isRaised = word && /\d/.test(text) && Math.abs(baseline - word.baseline) > 0.2 * style.size && !turned;
    if (word && before && (touches || MARK.test(text)) && !isRaised) {
      word.text += text;
      word.right = Math.max(word.right, right);
    } else {
      const joint = word ? (before && touches ? '' : ' ') : '\n';
      words.push({ text, left, right, baseline, style, turned, joint });
    }
    before = text === LINE_END_HYPHEN ? undefined : cluster;
  }
  return words;
}

/** In the order of drawing, line by line. A line with right-to-left letters runs from left to right, as it is seen. */
export function shapedWordsOf(glyphs: Glyphs): Word[] {
  return withBytes(Buffer.from('ActualText\0'), (key) => linesOf(clustersOf(glyphs, key)).flatMap(wordsOfLine));
}
