import { expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { documentReadSpec, specWithoutScan } from '../../../shared/reading/tool-spec.ts';
import { elementsOf, filler, ROOM, read, readThrough, upload } from './shelf.ts';

const PAGE = filler(420);
const lease = (pages) =>
  upload(
    'lease',
    range(1, pages).map((page) => PAGE + (page % 50 === 8 ? ` A penalty <${page}> applies.` : '')),
  );
const INPUT = { scan: 'every penalty' };

/** A model that lists the penalties, unless `fails` holds for the numbers of its pages. */
function smallModel(fails = (_pages) => false, materialTokens = 100_000) {
  const model = {
    materialTokens,
    batches: [] as number[][],
    busy: 0,
    mostBusy: 0,
    async ask({ material }) {
      const pages = elementsOf('page', material);
      const numbers = pages.map(({ number }) => Number(number));
      model.batches.push(numbers);
      model.mostBusy = Math.max(model.mostBusy, ++model.busy);
      await new Promise(setImmediate);
      model.busy--;
      const found = pages.flatMap(({ text }) => /penalty <\d+>/.exec(text) ?? []);
      return fails(numbers) ? undefined : found.join('\n') || 'Nothing.';
    },
  };
  return model;
}

const penaltiesIn = (text) => text.match(/(?<=penalty &lt;)\d+/g).map(Number);

it('shows each of 300 pages to the small model once, in a few calls side by side', async () => {
  const model = smallModel();
  const { text, sources, pages } = await read([lease(300)], INPUT, { smallModel: model });
  expect(model.batches.flat()).toEqual(range(1, 300));
  expect([model.batches.length, model.mostBusy]).toEqual([7, 7]);
  expect(penaltiesIn(text)).toEqual([8, 58, 108, 158, 208, 258]);
  expect(text).not.toContain('Nothing');
  expect({ sources, pages }).toEqual({ sources: ['lease'], pages: {} });
});

it('tries a batch again in halves, and names the pages that fail again, with the call for them', async () => {
  const model = smallModel((pages) => pages.includes(8));
  const { text, status } = await read([lease(60)], INPUT, { smallModel: model });
  expect(status).toBe('success');
  expect(text).toMatch(/read pp\. 23–60\..*failed on pp\. 1–22\..*"scan":"every penalty","pages":"1-22"/s);
  expect(penaltiesIn(text)).toEqual([58]);
});

it('is an error, and not an empty list, where no page was read', async () => {
  expect(await read([lease(3)], INPUT, { smallModel: smallModel(() => true) })).toMatchObject({ status: 'error' });
});

it('says that nothing was found, and what it could not see', async () => {
  const pages = ['Words.', { text: 'A chart.', visual: true }, { text: '', awaitsOcr: true }, 'A penalty <4>'];
  const { text } = await read([upload('lease', pages)], { ...INPUT, pages: '1-3' }, { smallModel: smallModel() });
  expect(text).toMatch(/read pp\. 1–3, and found nothing\.\nIt saw no pictures.*1 scanned page awaiting OCR/s);
});

it('keeps to a small window, and covers a document that is too long for one call through its next calls', async () => {
  const model = smallModel(undefined, 500);
  const results = await readThrough([lease(30)], INPUT, { smallModel: model });
  expect(results.length).toBe(3);
  expect(model.mostBusy).toBe(8);
  expect(model.batches.flat()).toEqual(range(1, 30).flatMap((page) => [page, page]));
});

it('leaves findings that do not fit to the next call, and spends nothing where none would', async () => {
  const wordy = { materialTokens: 1000, ask: async () => filler(300) };
  const within = (tokens, model) => read([lease(3)], INPUT, { smallModel: model, room: { ...ROOM, tokens } });
  expect((await within(1500, wordy)).next).toMatchObject({ pages: '3' });
  const model = smallModel();
  expect([(await within(200, model)).status, model.batches]).toEqual(['error', []]);
});

it('is neither offered nor served without a small model', async () => {
  expect(documentReadSpec.inputSchema.properties).toHaveProperty('scan');
  expect(specWithoutScan.inputSchema.properties).not.toHaveProperty('scan');
  expect(await read([lease(1)], INPUT)).toMatchObject({ status: 'error', text: expect.stringMatching(/Use query/) });
});
