import { describe, expect, it } from 'vitest';
import { withRecognized } from '../../../../shared/documents/ocr/merge.ts';
import { NOTICES } from '../../../../shared/documents/ocr/progress.ts';
import { EMPTY_LAYOUT, readingOf } from '../../../../shared/documents/pdf/page-reading.ts';

function textAfter(own: string, recognized: string) {
  const document = {
    format: 'pdf',
    unit: 'page',
    pages: [{ text: own, awaitsOcr: true }],
    sections: [],
    captions: [],
    sheets: [],
  };
  const catalog = { pageCount: 1, encrypted: false, bookmarks: [], labels: [''] };
  const [page] = withRecognized(document as any, catalog, new Map([[1, readingOf(EMPTY_LAYOUT, [recognized])]])).pages;
  expect(page!.awaitsOcr).toBeUndefined();
  return page!.text;
}

describe('after OCR, what a page had of its own', () => {
  it.each([
    ['wins over a misreading', 'Filed 3 May', 'Fi1ed 3 May\nThe claim', 'Filed 3 May\nThe claim'],
    ['is not doubled where OCR found it too', 'Filed 3 May', 'Filed 3 May.\nThe claim', 'Filed 3 May\nThe claim'],
    ['stays where OCR found nothing', '年度报告', '', `年度报告\n${NOTICES.nothing}`],
    ['goes where it was glyph numbers', '7KH FODLP '.repeat(30), 'The claim', 'The claim'],
    ['goes where it was noise', '!"#$% &#"!( )*+#" ,!-&. /#"!0', 'The claim', 'The claim'],
  ])('%s', (_, own, recognized, expected) => {
    expect(textAfter(own, recognized)).toBe(expected);
  });
});
