import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { OCREngine } from 'tesseract-wasm';
import { sumOf } from '../../numbers.ts';
import { median } from '../collections.ts';
import { childrenOf, type Element, elementParser, findAll, rawText } from '../markup-tree.ts';
import type { Box } from '../pdf/types.ts';
import type { Grey } from './grey.ts';
import { modelFiles } from './languages.ts';

export interface OcrWord extends Box {
  text: string;
  /** Out of 100. */
  confidence: number;
  /** No space parts it from the word before, as in Chinese. */
  joined?: boolean;
}

export interface OcrLine extends Box {
  /** None, where the model makes nothing of it. */
  words: OcrWord[];
  baseline: number;
  /** From the top of its tall letters to the bottom of those that hang. */
  rowHeight: number;
}

/** Tesseract's page segmentation modes: it finds columns and blocks, or takes the picture for one block of lines. */
const SEGMENTATION = { page: '3', block: '6' };
/**
 * Tesseract erases upright strokes of a quarter inch as rules, and with them the stems of a 1 or an l that stand below
 * each other. So it is told the page's resolution, or a higher one where the rows are so many pixels high.
 */
const DOTS_AN_INCH = 220;
const LARGE_ROW = 68;
const REST_OF_A_RULE = /^[|[\]]?$/;
const PLAIN_WORD = /^[a-z][a-z'’]+[,.]?$/;
/** As a share of the row's height. */
const WIDEST_SPACE = 0.45;
/** This confidence gets a word marked as unsure, since the bar could also be a 1. */
const GUESSED = 49;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\uff01-\uff65]/u;
/** Tesseract takes each of these characters for a word. */
const SYLLABIC = new RegExp(`${UNSPACED.source}|\\p{sc=Hangul}`, 'u');

/** The models give a micro sign for the Greek letter, and a Thai vowel in two halves. */
const asTyped = (text: string) =>
  (/\p{sc=Greek}/u.test(text) ? text.replaceAll('\xb5', '\u03bc') : text).replaceAll('\u0e4d\u0e32', '\u0e33');

export const charactersIn = (words: readonly OcrWord[]) => sumOf(words, ({ text }) => text.length);
export const wordsIn = (lines: readonly OcrLine[]) => lines.flatMap(({ words }) => words);

/** The mean over characters, out of 100. */
export const confidenceOf = (words: readonly OcrWord[]) =>
  sumOf(words, ({ text, confidence }) => text.length * confidence) / (charactersIn(words) || 1);

/** An engine holds one model. Most documents need two or three again and again, and a trial passes through the rest. */
const engines = new LRUCache<string, OCREngine>({ max: 3, dispose: (engine) => engine.destroy() });

async function engineFor(language: string): Promise<OCREngine> {
  const known = engines.get(language);
  if (known) return known;
  const model = modelFiles().get(language);
  if (!model) throw Object.assign(new Error(`No OCR model for ${language} is installed.`), { code: 'ENOENT' });
  const { createOCREngine } = await import('tesseract-wasm');
  const folder = dirname(createRequire(import.meta.url).resolve('tesseract-wasm'));
  const engine = await createOCREngine({ wasmBinary: readFileSync(join(folder, 'tesseract-core.wasm')) });
  engine.loadModel(gunzipSync(readFileSync(model)));
  // Without this, Korean gets a space after every syllable.
  engine.setVariable('preserve_interword_spaces', '1');
  engines.set(language, engine);
  return engine;
}

/** hOCR keeps its numbers in a title: "bbox 1 2 3 4; x_wconf 96". */
const numbersOf = ({ attributes }: Element, key: string) =>
  (attributes.title?.split(`${key} `)[1]?.split(';')[0]?.split(' ') ?? []).map(Number);

function boxOf(element: Element): Box {
  const [left = 0, top = 0, right = 0, bottom = 0] = numbersOf(element, 'bbox');
  return { left, top, right, bottom };
}

/** A lone bar is what is left of a rule, unless it stands in a sentence: in a font without serifs, an I reads as one. */
function withoutBars(words: readonly OcrWord[], rowHeight: number): OcrWord[] {
  return words.flatMap((word, index) => {
    if (!REST_OF_A_RULE.test(word.text)) return word;
    const beside = words[index + 1] ?? words[index - 1];
    if (word.text !== '|' || !beside || !PLAIN_WORD.test(beside.text)) return [];
    const gap = Math.max(beside.left - word.right, word.left - beside.right);
    return gap < WIDEST_SPACE * rowHeight ? { ...word, text: 'I', confidence: GUESSED } : [];
  });
}

/** Only the plain text says where the spaces are, and only the hOCR where the words are. */
function linesOf(engine: OCREngine): OcrLine[] {
  const hocr = engine.getHOCR();
  const plain = SYLLABIC.test(hocr) ? engine.getText() : '';
  const lines: OcrLine[] = [];
  let end = 0;
  const wordOf = (span: Element): OcrWord => {
    const text = rawText(span).trim();
    const start = plain.indexOf(text, end);
    const edges = [plain[end - 1] ?? '', text[0] ?? ''];
    const joined = edges.every((edge) => UNSPACED.test(edge)) || (start === end && SYLLABIC.test(edges.join('')));
    if (start >= 0) end = start + text.length;
    return { ...boxOf(span), text: asTyped(text), confidence: numbersOf(span, 'x_wconf')[0] ?? 0, joined };
  };
  const parser = elementParser(
    'html',
    (name) => name === 'p',
    (paragraph) => {
      for (const line of findAll(paragraph, 'span')) {
        const box = boxOf(line);
        const rowHeight = numbersOf(line, 'x_size')[0] ?? 1;
        const words = withoutBars(childrenOf(line, 'span').map(wordOf), rowHeight);
        const baseline = box.bottom + (numbersOf(line, 'baseline')[1] ?? 0);
        lines.push({ ...box, words, baseline, rowHeight });
      }
    },
  );
  parser.write(hocr);
  parser.end();
  return lines;
}

/** The lines of a picture, in reading order. */
export async function readLines(
  { pixels, width, height }: Grey,
  language: string,
  segmentation: keyof typeof SEGMENTATION = 'page',
): Promise<OcrLine[]> {
  const engine = await engineFor(language);
  const colours = new Uint32Array(pixels.length);
  for (let at = 0; at < pixels.length; at++) colours[at] = (pixels[at] ?? 0) * 0x010101 + 0xff000000;
  const readAt = (dotsAnInch: number) => {
    engine.setVariable('user_defined_dpi', String(Math.round(dotsAnInch)));
    engine.loadImage({ data: new Uint8ClampedArray(colours.buffer), width, height });
    engine.setVariable('tessedit_pageseg_mode', SEGMENTATION[segmentation]);
    const lines = linesOf(engine);
    engine.clearImage();
    return lines;
  };
  const lines = readAt(DOTS_AN_INCH);
  const row = median(lines.filter(({ words }) => words.length > 0).map(({ rowHeight }) => rowHeight));
  return segmentation === 'page' && lines.length > 2 && row > LARGE_ROW ? readAt(4 * row) : lines;
}
