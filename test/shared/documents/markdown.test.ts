import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markdownDocument } from '../../../shared/documents/markdown.ts';
import { plainTextDocument } from '../../../shared/documents/plain-text.ts';

const outlineOf = ({ sections }) => sections.map(({ level, title }) => `${level} ${title}`);
const squeezed = (text: string) => text.replace(/\s/g, '');

it('finds the headings of Markdown, and none in code or front matter', () => {
  const text =
    '---\ntitle: x\n---\n# The **lease** #\n```sh\n# comment\n\n# another\n```\nRent\n---\ntext\n### [C#](https://example.org)\n#tag';
  expect(outlineOf(markdownDocument(text))).toEqual(['1 The lease', '2 Rent', '3 C#']);
});

it('finds every heading at its level, whatever the line ends and whatever stands between', () => {
  const between = fc.constantFrom('', 'Prose.', '~~~\n# code\n~~~', '- a\n- b', '| a |\n|---|\n| 1 |', '> quoted');
  const entries = fc.array(fc.tuple(fc.integer({ min: 1, max: 6 }), fc.stringMatching(/^[A-Z][a-z]{1,9}$/), between));
  fc.assert(
    fc.property(entries, fc.constantFrom('\n', '\r\n', '\r'), (sections, lineEnd) => {
      const text = sections.map(([level, title, body]) => `${'#'.repeat(level)} ${title}\n${body}\n`).join('');
      const outline = outlineOf(markdownDocument(text.replaceAll('\n', lineEnd)));
      expect(outline).toEqual(sections.map(([level, title]) => `${level} ${title}`));
    }),
  );
});

it.each([markdownDocument, plainTextDocument])('loses no character of any text in $name', (read) => {
  const unit = fc.constantFrom(
    '\n',
    '\n\n',
    '\r',
    ' ',
    '# ',
    '```',
    '---',
    '===',
    '|',
    'a: b',
    'Chapter 1',
    '1. Rent',
    '😀',
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60, size: 'max' }), (text) => {
      expect(
        squeezed(
          read(text)
            .pages.map((page) => page.text)
            .join(''),
        ),
      ).toBe(squeezed(text));
    }),
  );
});

it('drops the bytes of an embedded picture', () => {
  const { pages } = markdownDocument(`![Plan](data:image/png;base64,${'AAAA'.repeat(5000)})`);
  expect(pages).toEqual([{ text: '![Plan](data:image/png;base64,…)' }]);
});

it('lists captions, but not a sentence that mentions a table', () => {
  const { captions } = markdownDocument('Table 2: Rents by year\n\nTable 2 shows the rents.');
  expect(captions).toEqual([{ title: 'Table 2: Rents by year', page: 1 }]);
});

it('outlines plain text by the lines that stand alone, underlined or numbered', () => {
  const text = 'Lease\n=====\n\nCHAPTER IV. Rent\n\n4.1 Late payment\n\n1. Pay first.\n\n# a comment';
  expect(outlineOf(plainTextDocument(text))).toEqual(['1 Lease', '1 CHAPTER IV. Rent', '2 4.1 Late payment']);
});

it('keeps the indentation of source code', () => {
  const code = 'def rent():\n    base = 900\n\n    return base';
  expect(plainTextDocument(code).pages).toEqual([{ text: code }]);
});
