import { range } from '../../numbers.ts';
import { textOf } from '../blocks.ts';
import { hiddenText } from '../marks.ts';
import { annotationsOf, type OpenPage } from './annotations.ts';
import { Rules, sharedWidth } from './boxes.ts';
import { hasTellingInks } from './colour-use.ts';
import { drawingsOf } from './drawings.ts';
import { type View, viewOf } from './geometry.ts';
import { Glyphs } from './glyphs.ts';
import { hiddenAmong } from './hidden-text.ts';
import { iconsAmong } from './icons.ts';
import { hasSlashedWords, MarkedWords, markDrawn } from './markup.ts';
import { type Handle, pdfium } from './pdfium.ts';
import { passageOf, phrasesOf } from './phrases.ts';
import { isMostlyRightToLeft } from './right-to-left.ts';
import { hasShapedScript, shapedWordsOf } from './shaped-words.ts';
import { wordsOf } from './text-words.ts';
import { drawnBoxesOf, tickPrintedBoxes } from './tick-boxes.ts';
import type { Layout, Word } from './types.ts';

/** Indices of characters, evenly spaced over the page. */
function samplesOf(textPage: Handle, samples: number): number[] {
  const count = pdfium.FPDFText_CountChars(textPage);
  return count > 0 ? range(0, samples - 1).map((sample) => Math.floor(((sample + 0.5) * count) / samples)) : [];
}

const most = <T>(items: readonly T[], test: (item: T) => boolean) => items.filter(test).length > 0.6 * items.length;

/** By how many quarters, clockwise, the page must be turned for most of its text to be upright. */
function uprightRotation(textPage: Handle): number | undefined {
  const quartersAt = (index: number) =>
    (4 - Math.round(pdfium.FPDFText_GetCharAngle(textPage, index) / (Math.PI / 2))) % 4;
  const votes = samplesOf(textPage, 9).map(quartersAt);
  return range(0, 3).find((quarters) => most(votes, (vote) => vote === quarters));
}

/** Where a font does not say what its glyphs are, PDFium takes their codes for characters. Only old fonts get lucky. */
function isUnmapped(textPage: Handle): boolean {
  const drawn = samplesOf(textPage, 60).filter((index) => !pdfium.FPDFText_IsGenerated(textPage, index));
  const looksLikeProse = (index: number) =>
    /[a-z ]/.test(String.fromCharCode(pdfium.FPDFText_GetUnicode(textPage, index)));
  return (
    most(drawn, (index) => pdfium.FPDFText_HasUnicodeMapError(textPage, index) === 1) && !most(drawn, looksLikeProse)
  );
}

/** A page whose text lies on its side is turned first, in memory: PDFium finds lines and spaces by what is level. */
function loadUprightText(page: Handle): Handle {
  const textPage = pdfium.FPDFText_LoadPage(page);
  const rotation = uprightRotation(textPage);
  if (rotation === undefined || rotation === pdfium.FPDFPage_GetRotation(page)) return textPage;
  pdfium.FPDFText_ClosePage(textPage);
  pdfium.FPDFPage_SetRotation(page, rotation);
  return pdfium.FPDFText_LoadPage(page);
}

/** Text outside the page's edges has been cropped away. */
const isOnPage = ({ left, right, baseline, style, turned }: Word, { width, height }: View) =>
  turned || (right > 0 && left < width && baseline > 0 && baseline - style.size < height);

/** The words that a reader sees, with the boxes that are drawn among them. */
function shownWords(words: MarkedWords, boxes: readonly Word[], values: readonly Word[]): readonly Word[] {
  if (boxes.length + values.length === 0) return words.all();
  // A field's box may be printed under it too, as a drawing or as a character.
  const isUnderField = (word: Word) =>
    /^[☐□❑]$/.test(word.text) &&
    values.some((value) => Math.abs(value.baseline - word.baseline) < 6 && sharedWidth(value, word) > 0);
  return [...words.all(), ...boxes].filter((word) => !isUnderField(word));
}

function readLayout(open: OpenPage, textPage: Handle): { layout: Layout; notes: string[] } {
  const view = viewOf(open.page);
  const glyphs = new Glyphs(textPage, view);
  const drawings = drawingsOf(open.page, view);
  const rules = new Rules(drawings.rules);
  const isShaped = hasShapedScript(glyphs.text);
  const runs = (isShaped ? shapedWordsOf(glyphs) : wordsOf(glyphs)).filter((run) => isOnPage(run, view));
  const words = new MarkedWords(runs, glyphs);

  const hidden = [...hiddenAmong(open.page, runs, drawings, glyphs, words)];
  for (const word of hidden) words.remove(word);
  for (const rule of rules.upright) words.cutAt(rule);
  markDrawn(runs, drawings, rules, words);
  const { values, notes, drawn, linked } = annotationsOf(open, view, words);
  const unseen = hidden
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text))
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  if (unseen.length > 0) notes.push(...hiddenText(passageOf(unseen)).map(textOf));
  tickPrintedBoxes(runs, drawings.marks, words);
  const { boxes, others } = drawnBoxesOf(drawings.marks, words);

  const lines = phrasesOf(
    shownWords(words, [...boxes, ...iconsAmong(others, words)], values),
    rules,
    isShaped && isMostlyRightToLeft(glyphs.text),
  );
  for (const value of values) lines.push(value);
  const unsure = drawn || (isShaped && glyphs.hasGaps) || hasSlashedWords(drawings, words);
  const { width, height } = view;
  const hasInks = hasTellingInks(runs, linked, rules, height);
  return {
    layout: {
      width,
      height,
      lines,
      marks: others,
      rules: drawings.rules,
      unmapped: isUnmapped(textPage),
      unsure,
      hasInks,
    },
    notes,
  };
}

/** What a page shows, and the lines that follow its text. */
export function layoutOf(open: OpenPage): { layout: Layout; notes: string[] } {
  const textPage = loadUprightText(open.page);
  try {
    return readLayout(open, textPage);
  } finally {
    pdfium.FPDFText_ClosePage(textPage);
  }
}
