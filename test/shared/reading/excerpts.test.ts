import { describe, expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { findExcerpts } from '../../../shared/reading/excerpts.ts';
import { elementsOf, filler, shelfOf, upload } from './shelf.ts';

const pageWith = (words, seed, length = 250) => `${filler(length, seed)} ${words} ${filler(length, seed + 99)}`;
const log = upload(
  'log',
  range(1, 40).map((page) =>
    pageWith(
      { 7: 'The keeper trims the lantern.', 20: 'A keeper trims wicks, and has a spare lantern.' }[page] ??
        'Go on, in whole or in part, thanks.',
      page,
    ),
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

it.each(['Thanks.', 'Go on.', 'What about zeppelins?', 'Summarise the whole document.', ''])(
  'brings nothing for "%s"',
  async (message) => {
    expect(await excerptsFor(message)).toBeUndefined();
  },
);

it('leaves out what the prompt has, and puts no worse page in its place', async () => {
  expect(await excerptsFor('keeper trims lantern', [log], { shownPages: { log: [7] } })).toMatchObject({
    pages: {},
    hits: [20],
  });
  expect(await excerptsFor('keeper trims lantern', [log], { shownPages: { log: [7, 20] } })).toBeUndefined();
});

it('has at most six hits, and none that is far behind the best', async () => {
  expect((await excerptsFor('cargo')).hits).toHaveLength(6);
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

it('brings only hits for a weak match', async () => {
  expect(await excerptsFor('Do zeppelins, gliders or balloons need a keeper?')).toMatchObject({
    pages: {},
    hits: [7, 20],
  });
});

it('brings two pages whole where their scores are close', async () => {
  const twins = upload('twins', [pageWith('lantern', 1, 150), filler(9), pageWith('lantern', 1, 150)]);
  expect((await excerptsFor('lantern', [twins])).pages).toEqual({ twins: [1, 3] });
});

it('searches a follow-up with the question before it, and a new question by itself', async () => {
  const texts = ['The year of the flood.', 'Wages in 2024', 'Wages in 2023', 'Fuel in 2023', 'Fuel is dear.'];
  const accounts = [
    upload(
      'accounts',
      texts.flatMap((text, index) => [pageWith(text, index), filler(9)]),
    ),
  ];
  const pagesFor = async (message, ...earlier) => (await excerptsFor(message, accounts, { earlier })).pages.accounts;
  expect(await pagesFor('And the year before?', 'What were the wages in 2024?')).toEqual([3]);
  expect(await pagesFor('2023?', 'What were the wages?', 'Thanks.', 'And in 2024?')).toEqual([5]);
  expect(await pagesFor('Is fuel dear?', 'What were the wages in 2024?')).toEqual([9]);
});

it('gives each file in question its best hit', async () => {
  const many = upload(
    'many',
    range(1, 12).map(() => 'Deposit\nThe deposit is held as a deposit.'),
  );
  const few = upload('few', [pageWith('deposit', 1)]);
  expect((await excerptsFor('What is the deposit?', [many, few])).sources).toEqual(['many']);
  expect((await excerptsFor('The deposit in many.pdf and few.pdf?', [many, few])).sources).toEqual(['many', 'few']);
});

describe('a picture', () => {
  const report = upload('report', ['Harbour report', 'Wages', { text: 'Tides by month', visual: true }, 'Fuel']);
  const scan = upload(
    'scan',
    ['Wages', 'Tides'].map((text) => ({ text, visual: true, byOcr: true })),
  );
  const pictured = (message, file, request) => excerptsFor(message, [file], { shownPictures: {}, ...request });

  it.each([
    ['What does the chart of tides show?', report, 3],
    ['Which logo is on the cover?', report, 1],
    ['When are the tides?', scan, 2],
  ])('follows its page, which comes last: %s', async (message, file, page) => {
    const { text, picture } = await pictured(message, file);
    expect(picture).toMatchObject({ uploadId: file.entry.uploadId, page });
    expect(text).toMatch(new RegExp(`number="${page}"[^<]*</page>$`));
  });

  it('is left out unless it is asked about, new to the prompt, and for a model that sees', async () => {
    expect((await pictured('When are the tides?', report)).picture).toBeUndefined();
    expect((await pictured('The chart of tides?', report, { shownPictures: { report: [3] } })).picture).toBeUndefined();
    expect((await excerptsFor('The chart of tides?', [report])).picture).toBeUndefined();
  });

  it('is all that comes of a document whose whole text the prompt has', async () => {
    const whole = { uploadIds: [], textOnlyIds: ['report'] };
    expect(await pictured('The chart of tides?', report, whole)).toMatchObject({
      picture: { page: 3 },
      pages: {},
      hits: [],
    });
    expect(await pictured('The tides?', report, whole)).toBeUndefined();
  });

  it('comes without the text of a page that the prompt has', async () => {
    const { text, picture, pages } = await pictured('The chart of tides?', report, { shownPages: { report: [3] } });
    expect([picture.page, pages]).toEqual([3, {}]);
    expect(text).not.toContain('Tides by month');
  });
});
