import { describe, expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { findExcerpts } from '../../../shared/reading/excerpts.ts';
import { elementsOf, filler, shelfOf, upload } from './shelf.ts';

const pageWith = (words, seed, length = 250) => `${filler(length, seed)} ${words} ${filler(length, seed + 99)}`;
const log = upload(
  'log',
  range(1, 40).map((page) =>
    pageWith({ 7: 'The keeper trims the lantern.', 20: 'A lantern for the keeper.' }[page] ?? 'Go on, thanks.', page),
  ),
);

async function excerptsFor(message, uploads = [log], request = {}) {
  const uploadIds = uploads.map(({ entry }) => entry.uploadId);
  const excerpts = await findExcerpts({ message, uploadIds, shelf: shelfOf(uploads), shownPages: {}, ...request });
  return excerpts && { ...excerpts, hits: elementsOf('hit', excerpts.text).map(({ page }) => Number(page)) };
}

it('brings the best page whole, and the next as a short hit', async () => {
  const excerpts = await excerptsFor('Which keeper trims the lantern?');
  expect(excerpts).toMatchObject({ pages: { log: [7] }, sources: ['log'], hits: [20] });
  expect(elementsOf('page', excerpts.text)[0].text).toBe(log.document.pages[6].text);
  expect(excerpts.text).not.toContain('document_read');
});

it.each(['Thanks.', 'Go on.', 'What about zeppelins?', ''])('brings nothing for "%s"', async (message) => {
  expect(await excerptsFor(message)).toBeUndefined();
});

it('leaves out what the prompt has, and puts no worse page in its place', async () => {
  expect(await excerptsFor('keeper trims lantern', [log], { shownPages: { log: [7] } })).toMatchObject({
    pages: {},
    hits: [20],
  });
  expect(await excerptsFor('keeper trims lantern', [log], { shownPages: { log: [7, 20] } })).toBeUndefined();
});

it('has at most eight hits, and none that is far behind the best', async () => {
  expect((await excerptsFor('cargo')).hits).toHaveLength(8);
  expect((await excerptsFor('keeper lantern cargo')).hits).toHaveLength(1);
});

it('brings several short pages whole, and a very long one only as a hit', async () => {
  const deck = upload(
    'deck',
    range(1, 9).map((page) => pageWith('lantern', page, 10)),
  );
  expect((await excerptsFor('lantern', [deck])).pages.deck).toHaveLength(3);
  expect(await excerptsFor('lantern', [upload('wall', [pageWith('lantern', 1, 3000)])])).toMatchObject({
    pages: {},
    hits: [1],
  });
});

it('searches only the uploads that it is given', async () => {
  expect(await excerptsFor('lantern', [log, upload('other', ['x'])], { uploadIds: ['other'] })).toBeUndefined();
});

it('finds the question at the end of a very long message', async () => {
  const pasted = range(1, 15_000)
    .map((number) => `x${number}`)
    .join(' ');
  expect((await excerptsFor(`${pasted} Who trims the lantern?`)).pages).toEqual({ log: [7] });
});

describe('among files that are alike', () => {
  const leases = [1, 3, 30].map((number) =>
    upload(`u${number}`, [pageWith('fee', 1)], { filename: `lease-${number}.pdf` }),
  );

  it('searches only the file that the message names', async () => {
    expect((await excerptsFor('What is the fee in Lease-3.pdf?', leases)).sources).toEqual(['u3']);
  });

  it('puts first the file that it names without its ending', async () => {
    expect((await excerptsFor('What is the fee in lease 30?', leases)).sources[0]).toBe('u30');
  });

  it('brings nothing of the others when the named one is whole in the prompt', async () => {
    expect(await excerptsFor('The fee in lease-3.pdf?', leases, { uploadIds: ['u1', 'u30'] })).toBeUndefined();
  });
});
