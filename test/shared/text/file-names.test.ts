import { expect, it } from 'vitest';
import { filesNamedIn, withoutFileNames } from '../../../shared/text/file-names.ts';

const NAMES = [
  'a.md',
  'data.md',
  'Plan_v1.pdf',
  'plan v1.2.pdf',
  'report.pdf',
  'old report.pdf',
  '合同.pdf',
  'notes (2).txt',
];
const files = NAMES.map((filename, index) => ({ uploadId: `upload${index}`, filename }));
const namesIn = (message) => filesNamedIn(message, files).map(({ uploadId }) => NAMES[Number(uploadId.at(-1))]);

it.each([
  ['Open data.md.', ['data.md']],
  ['Open "A.MD", please', ['a.md']],
  ['Open a.mdx and metadata.md', []],
  ['Is the data in the report?', []],
  ['What does plan v1 say?', ['Plan_v1.pdf']],
  ['What does plan-v1.2 say?', ['plan v1.2.pdf']],
  ['What about plan v10?', []],
  ['See old report.pdf', ['old report.pdf']],
  ['Compare old report.pdf with report.pdf', ['old report.pdf', 'report.pdf']],
  ['请看合同.pdf里的租金', ['合同.pdf']],
  ['Read upload1 again', ['data.md']],
])('"%s" names %j', (message, expected) => {
  expect(namesIn(message)).toEqual(expected);
});

it('takes a name out of a message only where it is certainly a name', () => {
  const message = 'Does Notes_(2).txt fit plan v1?';
  expect(withoutFileNames(message, filesNamedIn(message, files))).toBe('Does   fit plan v1?');
});
