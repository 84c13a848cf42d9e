import fc from 'fast-check';
import { expect, it } from 'vitest';
import { heading, paragraph, table, textOf } from '../../../shared/documents/blocks.ts';
import { createCellMeter, createPartMeter, LONG_LIMITS } from '../../../shared/documents/length-limit.ts';
import { flowingDocument } from '../../../shared/documents/parts.ts';
import { range } from '../../../shared/numbers.ts';

const squeezed = (text: string) => text.replace(/\s/g, '');
const partsOf = (blocks) => flowingDocument('md', blocks).pages.map((page) => page.text);

const anyText = fc
  .tuple(fc.string({ unit: fc.constantFrom('a', 'é', '😀', '語', ' ', '\n', '. '), maxLength: 12 }), fc.nat(700))
  .map(([piece, times]) => `x${piece.repeat(times)}`);
const anyTable = fc
  .tuple(fc.array(anyText, { minLength: 1, maxLength: 3 }), fc.nat(300))
  .map(([long, count]) =>
    table(['Key', 'Value'], [...range(1, count).map((row) => [`k${row}`, 'v']), ...long.map((text) => ['k', text])]),
  );
const anyHeading = fc
  .tuple(fc.nat(), fc.integer({ min: 1, max: 6 }))
  .map(([id, level]) => heading(`Title ${id}`, level));
const anyBlocks = fc.array(fc.oneof(anyText.map(paragraph), anyTable, anyHeading));
const withoutHeaders = (text: string) => text.replaceAll('| Key | Value |\n|---|---|', '');

it('cuts parts that add up to the whole, but for repeated headers', () => {
  fc.assert(
    fc.property(anyBlocks, (blocks) => {
      expect(squeezed(withoutHeaders(partsOf(blocks).join('')))).toBe(
        squeezed(withoutHeaders(blocks.map(textOf).join(''))),
      );
    }),
  );
});

it('makes no part that is blank or much over 3,000 characters', () => {
  fc.assert(
    fc.property(anyBlocks, (blocks) => {
      expect(partsOf(blocks).filter((part) => !part.trim() || part.length > 4000)).toEqual([]);
    }),
  );
});

it('lists each heading on the part where it stands', () => {
  fc.assert(
    fc.property(anyBlocks, (blocks) => {
      const { sections, pages } = flowingDocument('md', blocks);
      const headings = blocks.filter((block) => block.kind === 'heading');
      expect(sections.map(({ title, level }) => [title, level])).toEqual(
        headings.map(({ title, level }) => [title, level]),
      );
      for (const { title, page } of sections) expect(pages[page - 1].text).toContain(title);
    }),
  );
});

it('cuts between paragraphs, and keeps a heading with what follows it', () => {
  const [first, second] = ['a'.repeat(2000), 'b'.repeat(1500)];
  expect(partsOf([paragraph(first), heading('Next', 1), paragraph(second)])).toEqual([first, `# Next\n\n${second}`]);
});

it('never cuts inside a surrogate pair', () => {
  const text = `a${'😀'.repeat(4000)}`;
  expect(partsOf([paragraph(text)]).join('')).toBe(text);
});

it('starts each part of a long table with its header, and cuts no row', () => {
  const parts = partsOf([
    table(
      ['Key', 'Value'],
      range(1, 1000).map((row) => [`k${row}`, 'v']),
    ),
  ]);
  expect(parts.length).toBeGreaterThan(3);
  for (const part of parts) expect(part).toMatch(/^\| Key \| Value \|\n\|---\|---\|(\n\| k\d+ \| v \|)+$/);
});

it('accepts 5,000 parts and refuses one more, unless they are of a table or a plain text', () => {
  const blocks = Array(5000).fill(paragraph('a'.repeat(2000)));
  expect(flowingDocument('docx', blocks).pages).toHaveLength(5000);
  expect(() => flowingDocument('docx', [...blocks, blocks[0]])).toThrow(/5,000 pages/);
  for (const format of ['csv', 'xlsx', 'txt', 'md'] as const) {
    expect(flowingDocument(format, [...blocks, blocks[0]]).pages).toHaveLength(5001);
  }
});

it('refuses even those past their own limits', () => {
  expect(() => createPartMeter('csv')(LONG_LIMITS.characters + 1)).toThrow(/200,000,000 characters/);
  const measure = createCellMeter();
  for (let cell = 0; cell < LONG_LIMITS.workbookCells; cell++) measure(1);
  expect(() => measure(1)).toThrow(/10,000,000 cells/);
});
