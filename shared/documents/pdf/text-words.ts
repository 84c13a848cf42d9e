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
const LEADERS = new RegExp(LEADER.source, 'g');
const isSpace = (code: number) =>
  code <= 0x20 || code === 0xa0 || (code >= 0x2000 && code <= 0x200a) || code === 0x3000;
const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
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

/** In the order of drawing. A row of dots or underscores is a word of its own. */
export function wordsOf(glyphs: Glyphs): Word[] {
  const { text } = glyphs;
  const words: Word[] = [];
  let setting: Setting | undefined;
  let previous: Word | undefined;
  const drawsSpaces = hasDrawnSpaces(glyphs);

  const add = (start: number, end: number, joint: Word['joint'], hasDigit: boolean, hasSymbol: boolean) => {
    const { x, y } = glyphs.originAt(start);
    const last = glyphs.boxAt(end - 1);
    const object = glyphs.objectAt(start);
    const face = glyphs.faceOf(object);
    // Most words are set like the one before. The last of a line is looked up too, to notice a change of colour.
    const goesOn =
      previous && Math.abs(y - previous.baseline) < 0.1 && Math.abs(x - previous.right) < 0.6 * previous.style.size;
    if (!setting || !goesOn || face !== setting.face || text.charCodeAt(end) === 0x0d)
      setting = glyphs.settingAt(start);
    const { style } = setting;
    // Chinese and Japanese may run downward in upright letters.
    const turned =
      setting.turned ||
      (last.top > y && last.left < x + style.size && end - start > 1 && text.charCodeAt(start) > 0x2e80);
    const tabbed =
      drawsSpaces &&
      joint === ' ' &&
      previous &&
      x - previous.right > TAB * style.size &&
      glyphs.isGeneratedAt(start - 1);
    const left = turned ? Math.min(x, last.left) : x;
    const word = {
      text: text.slice(start, end),
      left,
      right: Math.max(x, last.right),
      baseline: y,
      style,
      turned,
      joint,
      start,
      tabbed,
    };
    previous = word;

    const lastObject = end - start > 1 ? glyphs.objectAt(end - 1) : object;
    const isUneven =
      lastObject !== object &&
      (glyphs.faceOf(lastObject) !== face ||
        Math.abs(glyphs.originAt(end - 1).y - y) > SHIFT * style.size ||
        (hasDigit && hasShift(glyphs, start, end, y, style.size)));
    const isSpread = hasDigit && end - start > 1 && word.right - x > DIGIT_PITCH * style.size * (end - start);
    const needsParts = isUneven || isSpread || hasSymbol || face.symbols || isRunTogether(text, start, end);
    if (needsParts && !turned) for (const part of partsOf(glyphs, word)) words.push(part);
    else words.push(word);
  };

  const leaders = text.matchAll(LEADERS);
  let leader = leaders.next().value;
  let joint: Word['joint'] = '\n';
  for (let start = 0; start < text.length; ) {
    const first = text.charCodeAt(start);
    if (isSpace(first)) {
      if (first === 0x0a) joint = '\n';
      else joint ||= ' ';
      start++;
      continue;
    }
    let end = start;
    let hasDigit = false;
    let hasSymbol = false;
    if (start === leader?.index) {
      end += leader[0].length;
      leader = leaders.next().value;
      words.push(leaderOf(glyphs, start, end, joint));
      joint = ' ';
    } else {
      const limit = leader?.index ?? text.length;
      let code = first;
      while (end < limit && code !== HYPHEN && !isSpace(text.charCodeAt(end))) {
        code = text.charCodeAt(end++);
        hasDigit ||= isDigit(code);
        hasSymbol ||= isPrivateSymbol(code);
      }
      if (end === start) end++;
      add(start, end, joint, hasDigit, hasSymbol);
      joint = code === HYPHEN ? '\n' : '';
    }
    start = end;
  }
  return words;
}

function hasShift(glyphs: Glyphs, start: number, end: number, baseline: number, size: number): boolean {
  for (let offset = start + 1; offset < end - 1; offset++) {
    if (Math.abs(glyphs.originAt(offset).y - baseline) > SHIFT * size) return true;
  }
  return false;
}

function leaderOf(glyphs: Glyphs, start: number, end: number, joint: Word['joint']): Word {
  const { x, y } = glyphs.originAt(start);
  const { style, turned } = glyphs.settingAt(start);
  return {
    text: glyphs.text.slice(start, end),
    left: x,
    right: glyphs.endAt(end - 1),
    baseline: y,
    style,
    turned,
    joint,
  };
}
