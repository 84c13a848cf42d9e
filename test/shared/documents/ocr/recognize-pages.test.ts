import { expect, it } from 'vitest';
import { readingOfLines } from '../../../../shared/documents/ocr/recognize-pages.ts';

function textOf(...lines: [text: string, confidence: number][]) {
  const found = lines.map(([text, confidence], index) => {
    const bbox = { x0: 100, x1: 900, y0: 40 * index, y1: 40 * index + 30 };
    return { text, confidence, bbox, baseline: bbox, rowAttributes: { rowHeight: 30 }, words: [{ text, bbox }] };
  });
  return readingOfLines(found as any, 1000, 1400).text;
}

it('another script spelled in Latin letters gives way to a notice, and sure lines stay', () => {
  const guess = 'CroumocTts coctaenser 45 000 py6reit, a cpok oroopa paBeH';
  expect(textOf(['Harbour Ltd', 92], [guess, 48], [guess, 40])).toMatch(/^Harbour Ltd\n\[OCR could not read all.*\]$/);
});

it('a doubtful line stays on a page that reads well', () => {
  expect(textOf(['The rent is due on the fifth day', 93], ['of each rnonth', 45])).toContain('of each rnonth');
});
