import { describe, expect, it } from 'vitest';
import { DogearError } from '../../../shared/errors.ts';
import { range } from '../../../shared/numbers.ts';
import { filler, profile, ROOM, read, readThrough, upload } from './shelf.ts';

const book = [
  upload(
    'book',
    range(1, 50).map((page) => ({ text: filler(450, page), visual: page % 3 === 0 || undefined })),
  ),
];
const pages = (start, end, more = {}) => ({ page_range: { start, end }, ...more });
const failing = (error) => async () => {
  throw error;
};

describe('a range of pages', () => {
  it('is cut at eight, with the exact next call and a count of what the turn has read', async () => {
    const result = await read(book, pages(1, 30, { as: 'text' }), { pagesRead: { book: [8, 40] } });
    expect(result.pages).toEqual({ book: range(1, 8) });
    expect(result.next).toEqual({ upload_id: 'book', ...pages(9, 30, { as: 'text' }) });
    expect(result.text).toContain('This turn has read 9 of 50 pages.');
  });

  it('never has more than 20 pages or 48 KB, and its next calls cover the document once', async () => {
    const results = await readThrough(book, pages(1, 50, { as: 'text', max_pages: 100 }));
    expect(results.flatMap(({ shown }) => shown.map(({ number }) => Number(number)))).toEqual(range(1, 50));
    expect(Math.max(...results.map(({ text }) => text.length))).toBeLessThan(48_600);
    expect(
      (await read([upload('short', range(1, 30).map(String))], pages(1, 30, { max_pages: 30 }))).shown,
    ).toHaveLength(20);
  });

  it('splits a page that is too long for one result, and loses no character', async () => {
    const text = '港😀<'.repeat(12_000);
    const results = await readThrough([upload('wide', [text, 'end'])], pages(1, 2));
    expect(results.flatMap(({ shown }) => shown.map((page) => page.text)).join('')).toBe(`${text}end`);
    expect(results[0].pages).toEqual({});
  });

  it('past the end says how many there are', async () => {
    expect(await read(book, pages(51, 60))).toMatchObject({
      status: 'error',
      text: expect.stringContaining('only 50 pages'),
    });
  });

  it('tells the model to answer when the turn is full', async () => {
    expect((await read(book, pages(1, 2), { room: { ...ROOM, tokens: 20 } })).text).toMatch(
      /Answer from what you have/,
    );
  });
});

describe('a printed number', () => {
  const labels = ['i', 'ii', '1', '2', 'A-1', undefined];
  const manual = [
    upload(
      'manual',
      labels.map((label) => ({ text: 'text', label })),
    ),
  ];

  it.each([
    ['2', 4],
    ['II', 2],
    ['p. 1', 3],
    ['a–1', 5],
    ['6', 6],
  ])('%s opens page %i', async (page_label, page) => {
    expect((await read(manual, { page_label })).pages).toEqual({ manual: [page] });
  });

  it('that no page prints is an error, even if there is such a physical page', async () => {
    expect((await read(manual, { page_label: '3' })).text).toMatch(/No page prints that number/);
  });

  it('that two pages print names the other', async () => {
    const twice = [upload('twice', ['a', { text: 'b', label: '1' }, { text: 'c', label: '1' }])];
    expect((await read(twice, { page_label: '1' })).text).toMatch(/may also mean page 1,3/);
  });
});

describe('pictures and slices', () => {
  it('by default, each visual page has its text and then its labelled picture', async () => {
    const { blocks } = await read(book, pages(2, 3));
    expect(blocks.map(({ kind }) => kind)).toEqual(['text', 'text', 'text', 'picture', 'text']);
    expect(blocks[2].text).toBe('Picture of page 3 of book:');
  });

  it('pictures that do not fit come as text, and the result says so', async () => {
    const { pictured, shown, text } = await read(book, pages(1, 4, { as: 'image' }), { room: { ...ROOM, images: 2 } });
    expect([pictured, shown.map(({ number }) => number)]).toEqual([
      [1, 2],
      ['3', '4'],
    ]);
    expect(text).toContain('No picture of page 3-4, only text: this request has no room');
  });

  it('a slice has just the pages asked for', async () => {
    const { blocks, shown } = await read(book, pages(4, 7, { as: 'pdf' }));
    expect(blocks.find(({ kind }) => kind === 'pdf').pages).toEqual([4, 5, 6, 7]);
    expect(shown).toEqual([]);
  });

  const broken = failing(new DogearError('broken_file', 'Damaged.'));
  it.each([
    ['pdf', { shelf: { slice: async () => new Uint8Array(4.6e6) } }, /too large/],
    ['pdf', { shelf: { slice: broken } }, /could not be cut out/],
    ['pdf', { room: { ...ROOM, documents: 0 } }, /no room/],
    ['pdf', { profile: { ...profile, takesPdfResults: false } }, /this model takes none/],
    ['image', { shelf: { pictures: broken } }, /could not be rendered/],
    ['image', { profile: { ...profile, sees: false } }, /takes no pictures/],
  ])('as %s falls back to text and names the cause (%#)', async (as, context, cause) => {
    const { status, shown, text } = await read(book, pages(1, 2, { as }), context);
    expect([status, shown.length]).toEqual(['success', 2]);
    expect(text).toMatch(cause);
  });

  it('a storage fault is thrown, and not shown to the model', async () => {
    await expect(read(book, pages(3, 3), { shelf: { pictures: failing(new Error('S3 is down')) } })).rejects.toThrow(
      'S3 is down',
    );
  });
});

describe('a list of pages', () => {
  const book = upload(
    'book',
    Array.from({ length: 30 }, (_, index) => `The heron of page ${index + 1}.`),
  );
  const numbersOf = ({ shown }) => shown.map(({ number }) => Number(number));

  it.each([
    ['2,7-8,21', [2, 7, 8, 21]],
    [' 21; 8 – 7, 2, 7,', [2, 7, 8, 21]],
    [
      [2, '7-8'],
      [2, 7, 8],
    ],
    [7, [7]],
    ['0', [1]],
    ['28-', [28, 29, 30]],
    ['29-99999999999', [29, 30]],
  ])('reads %j', async (pages, expected) => {
    expect(numbersOf(await read([book], { pages }))).toEqual(expected);
  });

  it('continues a cut result with the rest of the list', async () => {
    const results = await readThrough([book], { pages: '1,3-6,9,20-21', max_pages: 3 });
    expect(results.map(numbersOf)).toEqual([
      [1, 3, 4],
      [5, 6, 9],
      [20, 21],
    ]);
  });

  it('says so where a page is past the end, or the list is not one', async () => {
    expect((await read([book], { pages: '2,31' })).text).toMatch(/page 2\.[\s\S]*only 30 pages/);
    expect((await read([book], { pages: '31' })).text).toMatch(/^It has only 30 pages/);
    expect((await read([book], { pages: 'ii' })).text).toContain('use page_label');
  });

  it.each(['query', 'pattern'])('limits a %s', async (mode) => {
    const { hits } = await read([book], { [mode]: 'heron', pages: '4,9' });
    expect(hits.map(({ page }) => page).sort()).toEqual(['4', '9']);
  });
});
