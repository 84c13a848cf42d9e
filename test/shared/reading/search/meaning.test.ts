import fc from 'fast-check';
import { expect, it } from 'vitest';
import { passagesOf, toBytes } from '../../../../shared/documents/passages.ts';
import { findExcerpts } from '../../../../shared/reading/excerpts.ts';
import { filler, read, shelfOf, upload } from '../shelf.ts';

/** A model that knows three subjects. */
const SUBJECTS = [/salary|earn|paid/i, /holiday|leave/i, /lantern/i];
const vectorOf = (text) => [...SUBJECTS.map((subject) => Number(subject.test(text))), 0.3];

function embedded(file, { model = 'three', through = file.document.pages.length } = {}) {
  const passages = file.document.pages.slice(0, through).flatMap((page, index) => passagesOf(page, index + 1));
  const values = Int8Array.from(passages.flatMap(({ text }) => [...toBytes(vectorOf(text))]));
  return { ...file, entry: { ...file.entry, vectors: true }, vectors: { model, through, passages, values } };
}

const meaningShelf = (files, overrides = {}) => ({
  vectors: async (uploadId) => files.find(({ entry }) => entry.uploadId === uploadId).vectors,
  embedQuery: async (text) => ({ model: 'three', values: vectorOf(text) }),
  ...overrides,
});

const search = (query, files, overrides) => read(files, { query }, { shelf: meaningShelf(files, overrides) });
const placesOf = ({ hits }) => hits.map((hit) => `${hit.upload_id}${hit.page}`);

const terms = upload('terms', [
  filler(30),
  `${filler(80)}\nThe salary is 4,217 crowns.\n${filler(70)}`,
  filler(30, 2),
  'Leave is twenty days for a keeper.',
  'The keeper trims the lantern.',
]);

it('finds a page that shares no word with the query, and says that it is only near', async () => {
  const result = await search('What do I earn?', [embedded(terms)]);
  expect(result.hits).toMatchObject([{ page: '2', text: expect.stringContaining('salary') }]);
  expect(result.text).toContain('No page has these words');
});

it('lets meaning decide between pages that the words fit alike', async () => {
  expect(placesOf(await read([terms], { query: 'keeper holiday' }))).toEqual(['terms5', 'terms4']);
  expect(placesOf(await search('keeper holiday', [embedded(terms)]))).toEqual(['terms4', 'terms5']);
});

it('keeps a page with all the words ahead of one that is only near', async () => {
  const file = upload('terms', ['The salary.', filler(9), 'Code X17 paid', filler(9)]);
  expect(
    placesOf(
      await search('X17', [embedded(file)], { embedQuery: async () => ({ model: 'three', values: [1, 0, 0, 0] }) }),
    )[0],
  ).toBe('terms3');
});

it("lets meaning outweigh words where no page has most of the query's words", async () => {
  const file = upload('terms', ['The keeper.', filler(9), 'The salary is high.', filler(9), filler(9, 2)]);
  expect(placesOf(await search('What does a retired keeper earn weekly overseas?', [embedded(file)]))).toEqual([
    'terms3',
    'terms1',
  ]);
});

it.each([
  ['the query was not embedded', embedded(terms), { embedQuery: async () => undefined }],
  ['the vectors are of another model', embedded(terms, { model: 'other' }), {}],
  ['the vectors are of another length', embedded(terms), { embedQuery: async () => ({ model: 'three', values: [1] }) }],
  ['the pages are not embedded yet', embedded(terms, { through: 1 }), {}],
])('ranks by words where %s', async (_, file, overrides) => {
  expect(placesOf(await search('keeper holiday', [file], overrides)).slice(0, 2)).toEqual(['terms5', 'terms4']);
});

it('does not put a file without vectors behind one that has them', async () => {
  const plain = upload('plain', ['Holiday\nThe holiday of a keeper.']);
  expect(placesOf(await search('keeper holiday', [embedded(terms), plain]))[0]).toBe('plain1');
});

it('gives excerpts that are only near as hits, never as a page', async () => {
  const files = [embedded(terms)];
  const shelf = shelfOf(files, meaningShelf(files));
  const excerpts = await findExcerpts({ message: 'What do I earn?', uploadIds: ['terms'], shelf, shownPages: {} });
  expect(excerpts).toMatchObject({ pages: {}, text: expect.stringMatching(/^No page has these words.*salary/s) });
});

it('cuts any page into short passages that leave out no word', () => {
  const piece = fc.constantFrom('word ', 'word\n', '語', '😀', '\n', ' ');
  const text = fc
    .array(fc.tuple(piece, fc.nat(700)), { maxLength: 6 })
    .map((runs) => runs.map(([one, times]) => one.repeat(times)).join(''));
  fc.assert(
    fc.property(text, (page) => {
      const passages = passagesOf({ text: page }, 1);
      expect(passages.filter((passage) => passage.text.length > 3000 || !passage.text.isWellFormed())).toEqual([]);
      expect(
        passages
          .map((passage) => passage.text)
          .join('')
          .split('word').length,
      ).toBe(page.split('word').length);
    }),
  );
});
