import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pageLabels } from '../../../../shared/documents/pdf/labels.ts';
import { range } from '../../../../shared/numbers.ts';
import { linesFrom } from '../../../support/pdf.ts';
import { PROSE, read } from './read.ts';

const labelsOf = (footers: string[], declared: string[] = []) =>
  pageLabels(
    declared,
    footers.map((footer) => [footer]),
  );
const FOOTERS = ['#', '- # -', 'Page # of 900', '# / 900', 'Annual report 2023 #', '# The garden lease', '第 # 页'];

describe('printed page numbers', () => {
  it('are found in any usual footer, across unnumbered pages and among other numbers', () => {
    const book = fc.record({
      front: fc.nat(6),
      first: fc.integer({ min: 1, max: 700 }),
      count: fc.integer({ min: 8, max: 40 }),
      bare: fc.integer({ min: 1, max: 6 }),
      footer: fc.constantFrom(...FOOTERS),
      noise: fc.integer({ min: 1, max: 2100 }),
    });
    fc.assert(
      fc.property(book, ({ front, first, count, bare, footer, noise }) => {
        const printed = [...range(1, front).map(() => undefined), ...range(first, first + count - 1).map(String)];
        const margins = printed.map((number, index) => [
          `Total ${noise}`,
          ...(number && index !== front + bare ? [footer.replace('#', number)] : []),
        ]);
        expect(pageLabels([], margins)).toEqual(
          printed.map((number, index) => (number === String(index + 1) ? undefined : number)),
        );
      }),
    );
  });

  it('follow a book through roman numbers, its body and an annex', () => {
    expect(labelsOf(['', 'ii', 'iii', 'iv', '1', '2', '3', 'F - 1', 'F - 2'])).toEqual([
      undefined,
      'ii',
      'iii',
      'iv',
      '1',
      '2',
      '3',
      'F-1',
      'F-2',
    ]);
  });

  it('are not taken from things that are merely counted', () => {
    expect(labelsOf(['Cover', ...range(1, 6).map((step) => `Step ${step}`)]).filter(Boolean)).toEqual([]);
  });

  it('win over declared labels that they belie', () => {
    expect(labelsOf(['', '1', '2', '3'], ['Sec1:5', 'Sec1:6', 'Sec1:7', 'Sec1:8'])).toEqual([undefined, '1', '2', '3']);
  });

  it("come from a PDF's declared labels, or from its footers wherever the page draws them", () => {
    const entries = '/PageLabels << /Nums [0 << /S /r >> 2 << /S /D >>] >>';
    expect(read([{}, {}, {}, {}], { entries }).pages.map(({ label }) => label)).toEqual(['i', 'ii', '1', '2']);

    const body = linesFrom([PROSE, PROSE, PROSE].join('\n'));
    const pages = range(41, 43).map((number) => ({ texts: body.toSpliced(4, 0, { text: `${number}`, y: 30 }) }));
    expect(read(pages).pages.map(({ label }) => label)).toEqual(['41', '42', '43']);
  });
});
