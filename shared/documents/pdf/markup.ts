// Which words are struck out, or highlighted. In a PDF these are only things drawn at the same place.

import { lightnessOf, markerColour, saturationOf } from '../colours.ts';
import {
  ByHeight,
  contains,
  extentOf,
  heightOf,
  middleOf,
  type Rules,
  sharedWidth,
  waistOf,
  widthOf,
} from './boxes.ts';
import type { Drawings } from './drawings.ts';
import type { Glyphs } from './glyphs.ts';
import { wordsIn } from './text-words.ts';
import type { Box, Markup, Word } from './types.ts';

/** In font sizes above the baseline. An underline is lower, and the rule over a total is higher. */
const STRIKE = { lowest: 0.14, highest: 0.5 };
/** In font sizes. A grid line that crosses a label runs on much further. */
const OVERHANG = 0.7;
const ROW_OVERHANG = 3;

export interface MarkedArea extends Box {
  markup: Markup;
}

/** A page's words, to be looked up by their place and marked. A run is cut into its words only when one is asked for. */
export class MarkedWords {
  readonly #runs: readonly Word[];
  readonly #glyphs: Glyphs;
  readonly #words = new Map<Word, Word[]>();
  readonly #areas = new Map<Word, MarkedArea[]>();
  readonly #removed = new Set<Word>();
  #isCut = false;
  #byHeight: ByHeight<Word> | undefined;

  constructor(runs: readonly Word[], glyphs: Glyphs) {
    this.#runs = runs;
    this.#glyphs = glyphs;
  }

  runsWithin(box: Box): Word[] {
    this.#byHeight ??= new ByHeight(this.#runs, waistOf);
    return this.#byHeight.between(box.top, box.bottom).filter((run) => !run.turned && sharedWidth(run, box) > 1);
  }

  wordsOf(run: Word): Word[] {
    const words = this.#words.get(run) ?? wordsIn(run, this.#glyphs);
    this.#words.set(run, words);
    return words.filter((word) => !this.#removed.has(word));
  }

  /** The words that reach into the box. */
  within(box: Box): Word[] {
    return this.runsWithin(box).flatMap((run) => this.wordsOf(run).filter((word) => sharedWidth(word, box) > 1));
  }

  mark(area: MarkedArea, words = this.within(area)): void {
    for (const word of words) this.#areas.set(word, [...(this.#areas.get(word) ?? []), area]);
  }

  replace(word: Word, text: string): void {
    word.text = text;
    this.#areas.set(word, this.#areas.get(word) ?? []);
  }

  remove(word: Word): void {
    this.#removed.add(word);
  }

  /** In a tight table, the words on the two sides of an upright rule are only a space apart. */
  cutAt(rule: Box): void {
    for (const run of this.runsWithin({ ...rule, left: rule.left - 1, right: rule.right + 1 })) {
      if (run.left < rule.left && run.right > rule.right) this.#isCut = this.wordsOf(run).length > 1 || this.#isCut;
    }
  }

  /** All the words in their order, cut where their markup changes. */
  all(): readonly Word[] {
    if (this.#areas.size + this.#removed.size === 0 && !this.#isCut) return this.#runs;
    return this.#runs
      .flatMap((run) => (this.#words.has(run) ? this.wordsOf(run) : run))
      .flatMap((word) => {
        const areas = this.#areas.get(word);
        return areas ? this.#partsOf(word, areas) : word;
      });
  }

  #partsOf(word: Word, areas: readonly MarkedArea[]): Word[] {
    const markupOf = (some: readonly MarkedArea[]): Markup => Object.assign({}, ...some.map(({ markup }) => markup));
    const { start, text } = word;
    if (start === undefined || areas.every((area) => sharedWidth(area, word) > widthOf(word) - 1)) {
      return [{ ...word, markup: markupOf(areas.filter((area) => sharedWidth(area, word) > widthOf(word) / 2)) }];
    }
    const parts: Word[] = [];
    let previous = '';
    for (const { 0: character, index } of text.matchAll(/./gsu)) {
      const { left, right } = this.#glyphs.boxAt(start + index);
      const middle = middleOf({ left, right });
      const markup = markupOf(areas.filter((area) => area.left < middle && middle < area.right));
      const part = parts.at(-1);
      if (part && JSON.stringify(markup) === previous) Object.assign(part, { text: part.text + character, right });
      else parts.push({ ...word, text: character, left, right, joint: part ? '' : word.joint, markup });
      previous = JSON.stringify(markup);
    }
    return parts;
  }
}

function hugs(box: Box, words: readonly Word[], overhang: number): boolean {
  const { left, right } = extentOf(words);
  const slack = overhang * (words[0]?.style.size ?? 0);
  return words.length > 0 && left - box.left < slack && box.right - right < slack;
}

function markStruck(words: readonly Word[], rules: Rules, marked: MarkedWords): void {
  const crossed = new Map<Box, Word[]>();
  let baseline = Number.NaN;
  let near: Box[] = [];
  for (const word of words) {
    const { size } = word.style;
    if (word.baseline !== baseline) {
      baseline = word.baseline;
      near = rules.level.between(baseline - STRIKE.highest * size, baseline - STRIKE.lowest * size);
    }
    for (const rule of near) {
      if (word.turned || sharedWidth(rule, word) < 1 || heightOf(rule) > size / 3) continue;
      const struck = crossed.get(rule) ?? [];
      for (const each of marked.wordsOf(word)) if (sharedWidth(rule, each) >= 1) struck.push(each);
      crossed.set(rule, struck);
    }
  }
  for (const [rule, struck] of crossed) {
    // TeX builds some signs from a letter and a stroke. A tracked change may strike one digit of a number.
    const hasWords = struck.some(
      (word) =>
        /[\p{L}\p{N}]/u.test(word.text) &&
        sharedWidth(rule, word) >
          Math.min(0.8 * widthOf(word), (/\p{L}/u.test(word.text) ? 0.9 : 0.45) * word.style.size),
    );
    if (hasWords && hugs(rule, struck, struck.length > 2 ? ROW_OVERHANG : OVERHANG)) {
      marked.mark({ ...rule, markup: { struck: true } }, struck);
    }
  }
}

/** A marker pen is bright, one line high, and ends with its words. The shading of a cell is wider than they are. */
function markHighlighted({ marks }: Drawings, marked: MarkedWords): void {
  for (const mark of marks) {
    const { kind, fill = 0, outlined } = mark;
    if (kind !== 'block' || outlined || lightnessOf(fill) < 140 || saturationOf(fill) < 100) continue;
    const words = marked.within(mark);
    const fits = words.every(({ style }) => heightOf(mark) < 1.7 * style.size && lightnessOf(style.color) < 128);
    const isInCell = () =>
      marks.some(
        (other) =>
          other.fill === fill &&
          heightOf(other) + widthOf(other) > heightOf(mark) + widthOf(mark) + 2 &&
          contains(other, mark, 1),
      );
    const isPartOfBar = () =>
      marks.some(
        (other) =>
          other !== mark &&
          other.fill !== fill &&
          Math.abs(other.top - mark.top) < 0.5 &&
          Math.abs(sharedWidth(other, mark)) < 1 &&
          !words.some(({ text }) => /\p{L}/u.test(text)),
      );
    if (fits && hugs(mark, words, 0.45) && !isInCell() && !isPartOfBar())
      marked.mark({ ...mark, markup: { highlighted: markerColour(fill) } }, words);
  }
}

/** Whether a slanting line crosses words. It may cancel them, which only the picture of the page can tell. */
export const hasSlashedWords = ({ slashes }: Drawings, marked: MarkedWords): boolean =>
  slashes.some((slash) => marked.runsWithin(slash).some((run) => sharedWidth(run, slash) > 1.5 * run.style.size));

/** Marks what the page's own drawings do to its words. */
export function markDrawn(words: readonly Word[], drawings: Drawings, rules: Rules, marked: MarkedWords): void {
  if (drawings.rules.length > 0) markStruck(words, rules, marked);
  markHighlighted(drawings, marked);
}
