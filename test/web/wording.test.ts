import { expect, test } from 'vitest';
import { describeRead } from '../../web/chat/describe-read.ts';
import { formatBytes, formatSaving, formatShare, formatUsd } from '../../web/format.ts';

const UPLOADS = new Map<string, any>([
  ['a', { uploadId: 'a', filename: 'Old.pdf', unit: 'page' }],
  ['b', { uploadId: 'b', filename: 'Deck.pptx', unit: 'slide' }],
]);
const done = (mode: string, pages = {}) => ({ status: 'success', mode, pages });

test.for([
  ['Reading…', null, undefined],
  ['Searching for “rent”…', { query: 'rent' }, undefined],
  ['Searched Old.pdf for “rent”', { upload_id: 'Old.pdf', pattern: 'rent' }, done('pattern')],
  ['Read pp. 3–4, 9 of Old.pdf', {}, done('pages', { a: [3, 4, 9] })],
  ['Read slide 2 of Deck.pptx', {}, done('pages', { b: [2] })],
  ['Read a file', { upload_id: 'deleted' }, done('pages', { deleted: [1] })],
  ['Read the earlier conversation', { upload_id: 'conversation' }, done('pages', { conversation: [1] })],
  ['Compared Old.pdf with Deck.pptx', { upload_id: 'a', compare_with: 'b' }, done('compare')],
  ['Tried a read that did not work', '{"broken', { status: 'error', pages: {} }],
] as any[])('a read shows as "%s"', ([words, input, output]) => {
  expect(describeRead(input, output, UPLOADS)).toBe(words);
});

test('an amount keeps its cents, and a fraction of a cent stays visible', () => {
  expect([0, 0.00042, 0.5, 1234.567].map(formatUsd)).toEqual(['$0.00', '$0.00042', '$0.50', '$1,234.57']);
});

test('a size is never 0 kB or 1000 kB', () => {
  expect([12, 999_499, 999_500, 100e6].map(formatBytes)).toEqual(['1 kB', '999 kB', '1 MB', '100 MB']);
});

test('a saving reads as the same share does on the dashboards, and is never all', () => {
  expect([formatSaving(4.4, 100), formatShare(0.956)]).toEqual(['96%', '96%']);
  expect([formatSaving(192, 100), formatSaving(1, 1000), formatSaving(100.1, 100)]).toEqual(['-92%', '99%', '0%']);
  expect(formatSaving(5, 0)).toBe('–');
});
