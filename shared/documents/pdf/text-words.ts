// A page's words, each with its place. A word is looked up at its two ends, and letter by letter only where they differ.
import { range } from '../../numbers.ts';
import { median } from '../collections.ts';
import { LEADER, LINE_END_HYPHEN } from './clean-text.ts';
import type { Glyphs, Setting } from './glyphs.ts';
import { symbolOf } from './symbols.ts';
import type { Word } from './types.ts';

/** In font sizes. No letter is as wide as `CELL_PITCH`, and no digit as `DIGIT_PITCH`. */
const CELL_PITCH = 1.1;
const DIGIT_PITCH = 0.75;
const SHIFT = 0.05;
const TAB = 0.36;
const WORD_GAP = 0.12;
/** A line whose words are this long on average has probably lost its spaces. */
const RUN_TOGETHER = 9;

const HYPHEN = LINE_END_HYPHEN.charCodeAt(0);
const DOLLAR = 0x24;
const LEADERS = new RegExp(LEADER.source, 'g');
const isSpace = (code: number) =>
  code <= 0x20 || code === 0xa0 || (code >= 0x2000 && code <= 0x200a) || code === 0x3000;
const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
const isSmall = (code: number) => code >= 0x61 && code <= 0x7a;
const endsInSmallLetters = (text: string, end: number) =>
  isSmall(text.charCodeAt(end - 1)) && isSmall(text.charCodeAt(end - 2)) && isSmall(text.charCodeAt(end - 3));
const isPrivateSymbol = (code: number) => code >> 8 === 0xf0;

function isRunTogether(text: string, start: number, end: number): boolean {
  if (end - start <= RUN_TOGETHER) return false;
  const from = Math.max(0, start - 60);
  const near = text.slice(from, end + 60);
  const lineEnd = near.indexOf('\r', end - from);
  const line = near.slice(near.lastIndexOf('\n', start - from) + 1, lineEnd < 0 ? undefined : lineEnd);
  let words = 1;
  for (let space = line.indexOf(' '); space >= 0; space = line.indexOf(' ', space + 1)) words++;
  return line.length >= RUN_TOGETHER * words;
}

/** Against the word's own usual gap, so that widely spaced capitals stay one word. */
function lostSpaces(glyphs: Glyphs, start: number, end: number, size: number): Set<number> {
  const cuts = new Set<number>();
  for (const { 0: letters, index } of glyphs.text.slice(start, end).matchAll(/[\p{Lu}\p{Ll}]{10,}/gu)) {
    const offsets = range(start + index + 1, start + index + letters.length - 1);
    const gaps = offsets.map((offset) => glyphs.originAt(offset).x - glyphs.endAt(offset - 1));
    const usual = median(gaps);
    for (const [at, offset] of offsets.entries()) if ((gaps[at] ?? 0) - usual > WORD_GAP * size) cuts.add(offset);
  }
  return cuts;
}

/** The parts of a word: what is raised or lowered, each symbol, and digits or letters that only PDFium took for one word. */
function partsOf(glyphs: Glyphs, { start = 0, text, style, joint, tabbed }: Word): Word[] {
  const end = start + text.length;
  const spaces = isRunTogether(glyphs.text, start, end) ? lostSpaces(glyphs, start, end, style.size) : undefined;
  const parts: Word[] = [];
  let lastX = 0;
  for (let offset = start; offset < end; offset++) {
    const character = glyphs.text.charAt(offset);
    const code = character.charCodeAt(0);
    const { x, y } = glyphs.originAt(offset);
    const right = glyphs.endAt(offset);
    const { face, style: own, turned } = glyphs.settingAt(offset);
    const font = face.symbols ?? (isPrivateSymbol(code) ? 'unknown' : undefined);
    const sign = font ? symbolOf(character, font, (right - x) / own.size) : character;
    const part = parts.at(-1);
    const isNextCell =
      isDigit(code) && isDigit(glyphs.text.charCodeAt(offset - 1)) && x - lastX > CELL_PITCH * own.size;
    const standsApart = isNextCell || spaces?.has(offset);
    const isSecondHalf = code >> 10 === 0x37;
    const isLevel = part && Math.abs(y - part.baseline) < SHIFT * style.size;
    if (part && (isSecondHalf || (isLevel && !standsApart && sign === character && part.start !== undefined))) {
      part.text += character;
      part.right = Math.max(part.right, right);
    } else {
      const before = part ? (standsApart ? ' ' : '') : joint;
      const from = sign === character ? offset : undefined;
      parts.push({
        text: sign,
        left: x,
        right,
        baseline: y,
        style: own,
        turned,
        joint: before,
        start: from,
        tabbed: tabbed && !part,
      });
    }
    lastX = x;
  }
  return parts;
}

/** TeX and some others only leave gaps between words. */
function hasDrawnSpaces(glyphs: Glyphs): boolean {
  const between = /\p{L} \p{Ll}/gu;
  const samples = range(0, 7).flatMap((eighth) => {
    between.lastIndex = (eighth * glyphs.text.length) >> 3;
    return between.exec(glyphs.text)?.index ?? [];
  });
  return samples.length > 0 && samples.filter((offset) => glyphs.isGeneratedAt(offset + 1)).length < samples.length / 4;
}

/** Gathers a page's words. Those that follow each other in one style stay one run, which spares later steps most of their work. */
class WordList {
  readonly words: Word[] = [];
  readonly #glyphs: Glyphs;
  readonly #drawsSpaces: boolean;
  #setting: Setting | undefined;
  #object = 0;
  /** The run that the next word may join, and the offset at which it ends so far. */
  #run: Word | undefined;
  #runEnd = 0;
  /** Where the last word ended. */
  #right = Number.NaN;
  #baseline = Number.NaN;

  constructor(glyphs: Glyphs) {
    this.#glyphs = glyphs;
    this.#drawsSpaces = hasDrawnSpaces(glyphs);
  }

  add(start: number, end: number, joint: Word['joint'], hasDigit: boolean, hasSymbol: boolean): void {
    const glyphs = this.#glyphs;
    const { x, y } = glyphs.originAt(start);
    const right = Math.max(x, glyphs.endAt(end - 1));
    const object = glyphs.objectAt(start);
    const face = glyphs.faceOf(object);
    const gap = x - this.#right;
    // Most words are set like the one before.
    const before = this.#setting;
    const goesOn =
      before?.face === face && Math.abs(y - this.#baseline) < 0.1 && Math.abs(gap) < 0.6 * before.style.size;
    const isSetAlike = goesOn && (object === this.#object || glyphs.colorOf(object) === before.style.color);
    const setting = isSetAlike ? before : glyphs.settingAt(start);
    this.#object = object;
    const { style } = setting;
    const { size } = style;
    this.#setting = setting;
    this.#right = right;
    this.#baseline = y;

    // What ends in three small letters ends in no symbol and no exponent.
    const endsPlainly = end - start === 1 || (!hasDigit && end - start > 3 && endsInSmallLetters(glyphs.text, end));
    const lastObject = endsPlainly ? object : glyphs.objectAt(end - 1);
    const isUneven =
      lastObject !== object &&
      (glyphs.faceOf(lastObject) !== face || hasShift(glyphs, hasDigit ? start + 1 : end - 1, end, y, size));
    const isSpread = hasDigit && end - start > 1 && right - x > DIGIT_PITCH * size * (end - start);
    const needsParts =
      isUneven || isSpread || hasSymbol || face.symbols !== undefined || isRunTogether(glyphs.text, start, end);
    const turned = setting.turned || runsDown(glyphs, start, end, x, y, size);
    const isPlain = !needsParts && !turned && glyphs.text.charCodeAt(end - 1) !== DOLLAR;

    const run = this.#run;
    if (run && isPlain && isSetAlike && gap < TAB * size && start === this.#runEnd + 1 && joint === ' ') {
      run.right = right;
      this.#runEnd = end;
      return;
    }
    this.endRun();
    const tabbed = this.#drawsSpaces && joint === ' ' && gap > TAB * size && glyphs.isGeneratedAt(start - 1);
    const left = turned ? Math.min(x, glyphs.boxAt(end - 1).left) : x;
    const word = { text: glyphs.text.slice(start, end), left, right, baseline: y, style, turned, joint, start, tabbed };
    if (needsParts && !turned) for (const part of partsOf(glyphs, word)) this.words.push(part);
    else this.words.push(word);
    this.#run = isPlain ? word : undefined;
    this.#runEnd = end;
  }

  addLeader(start: number, end: number, joint: Word['joint']): void {
    this.endRun();
    const { x, y } = this.#glyphs.originAt(start);
    const { style, turned } = this.#glyphs.settingAt(start);
    const text = this.#glyphs.text.slice(start, end);
    this.words.push({
      text,
      left: x,
      right: this.#glyphs.endAt(end - 1),
      baseline: y,
      style,
      turned,
      joint,
      start: undefined,
      tabbed: false,
    });
  }

  endRun(): void {
    if (this.#run) this.#run.text = this.#glyphs.text.slice(this.#run.start, this.#runEnd);
    this.#run = undefined;
  }
}

/** The page's words, or runs of them, in the order of drawing. A row of dots or underscores is a word of its own. */
export function wordsOf(glyphs: Glyphs): Word[] {
  const { text } = glyphs;
  const list = new WordList(glyphs);
  const leaders = text.matchAll(LEADERS);
  let leader = leaders.next().value;
  let limit = leader?.index ?? text.length;
  let joint: Word['joint'] = '\n';
  for (let start = 0; start < text.length; ) {
    let code = text.charCodeAt(start);
    let end = start + 1;
    if (isSpace(code)) {
      if (code === 0x0a) joint = '\n';
      else joint ||= ' ';
    } else if (leader && start === limit) {
      end = start + leader[0].length;
      list.addLeader(start, end, joint);
      leader = leaders.next().value;
      limit = leader?.index ?? text.length;
      joint = ' ';
    } else {
      let hasDigit = isDigit(code);
      let hasSymbol = isPrivateSymbol(code);
      for (; end < limit && code !== HYPHEN; end++) {
        const next = text.charCodeAt(end);
        // Most characters are small letters, which need no further test.
        if (next < 0x3a || next > 0x9f) {
          if (isSpace(next)) break;
          hasDigit ||= isDigit(next);
          hasSymbol ||= isPrivateSymbol(next);
        }
        code = next;
      }
      list.add(start, end, joint, hasDigit, hasSymbol);
      joint = code === HYPHEN ? '\n' : '';
    }
    start = end;
  }
  list.endRun();
  return list.words;
}

/** The single words of a run. */
export function wordsIn(run: Word, glyphs: Glyphs): Word[] {
  const { start, text, baseline, style, turned } = run;
  if (start === undefined || !text.includes(' ')) return [run];
  return Array.from(text.matchAll(/[^ ]+/g), ({ 0: word, index }): Word => {
    const [left, right] = [glyphs.originAt(start + index).x, glyphs.endAt(start + index + word.length - 1)];
    const isFirst = index === 0;
    return {
      text: word,
      left,
      right,
      baseline,
      style,
      turned,
      joint: isFirst ? run.joint : ' ',
      start: start + index,
      tabbed: isFirst && run.tabbed,
    };
  });
}

/** Chinese and Japanese may run downward in upright letters. */
function runsDown(glyphs: Glyphs, start: number, end: number, x: number, y: number, size: number): boolean {
  if (glyphs.text.charCodeAt(start) < 0x2e80 || end - start < 2) return false;
  const last = glyphs.originAt(end - 1);
  return last.y > y + size / 2 && last.x < x + size;
}

function hasShift(glyphs: Glyphs, start: number, end: number, baseline: number, size: number): boolean {
  for (let offset = start; offset < end; offset++) {
    if (Math.abs(glyphs.originAt(offset).y - baseline) > SHIFT * size) return true;
  }
  return false;
}
