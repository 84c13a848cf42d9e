import { getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs';
import sharp from 'sharp';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createParsers } from '../../../../shared/documents/pool/parsers.ts';
import { LIMITS } from '../../../../shared/limits.ts';
import { range } from '../../../../shared/numbers.ts';
import { buildPdf, linesFrom, makePdf, scan } from '../../../support/pdf.ts';
import { encrypt } from '../pdf/encrypt.ts';
import { PROSE } from '../pdf/read.ts';

const parsers = createParsers({ processes: 2 });
afterAll(() => parsers.close());

const parse = async (bytes: Uint8Array) => (await parsers.parse(bytes, 'lease.pdf')).document;
const texts = range(1, 45).map((number) => `Clause ${number * 7} binds the tenant.`);

/** By a reader that shares no code with ours. */
async function readIndependently(data: Uint8Array) {
  const pdf = await getDocument({ data: new Uint8Array(data), verbosity: 0 }).promise;
  const pages = await Promise.all(
    range(1, pdf.numPages).map(async (number) => (await pdf.getPage(number)).getTextContent()),
  );
  const encrypted = (await pdf.getPermissions()) !== null;
  await pdf.destroy();
  return { encrypted, pages: pages.map(({ items }) => items.map((item: any) => item.str).join('')) };
}

describe('the parsers', () => {
  it('put the pages of a PDF that several processes read back in order', async () => {
    const pages = texts.map((text) => ({ text }));
    expect(await parse(makePdf(texts))).toEqual({
      format: 'pdf',
      unit: 'page',
      pages,
      sections: [],
      captions: [],
      sheets: [],
    });
  });

  it('read other formats too', async () => {
    const { document } = await parsers.parse(Buffer.from('# Lease\n\nRent is due.'), 'lease.md');
    expect(document).toMatchObject({ format: 'md', sections: [{ title: 'Lease' }] });
  });

  it('open a PDF with an owner password, and slice it into a plain one', async () => {
    const pdf = encrypt(makePdf(texts));
    expect(await parse(pdf)).toMatchObject({ encrypted: true, pages: texts.map((text) => ({ text })) });
    expect(await readIndependently(await parsers.slice(pdf, [4, 5, 9]))).toEqual({
      encrypted: false,
      pages: [texts[3], texts[4], texts[8]],
    });
  });

  it.each([
    ['password_protected', /password/, () => encrypt(makePdf(['secret']), 'key')],
    ['broken_file', /damaged/, () => Buffer.from('%PDF-1.7 and nothing else')],
    ['file_too_large', /5,001 pages.*5,000/, () => buildPdf(range(0, LIMITS.pages).map(() => ({})))],
  ])('refuse a PDF with %s', async (code, message, make) => {
    await expect(parse(make())).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it('refuse a small PDF that unfolds into more text than a file may hold', async () => {
    const limit = vi.spyOn(LIMITS, 'fileBytes', 'get').mockReturnValue(1000);
    onTestFinished(() => limit.mockRestore());
    await expect(parse(makePdf(texts))).rejects.toMatchObject({
      code: 'file_too_large',
      message: expect.stringContaining('of text'),
    });
  });

  it('draw the pages asked for, in that order, upright and in their colours', async () => {
    const filled = (colour: string, entries = '') => ({ drawing: `${colour} rg 0 0 612 792 re f`, entries });
    const pictures = await parsers.pictures(
      buildPdf([filled('1 0 0'), filled('0 1 0'), filled('0 0 1', '/Rotate 90')]),
      [3, 1],
    );
    const seen = await Promise.all(
      pictures.map(async ({ bytes }) => {
        const { data, info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
        return [info.width, info.height, [...data.subarray(0, 3)].map((value) => Math.round(value / 255)).join('')];
      }),
    );
    expect(seen).toEqual([
      [1280, 989, '001'],
      [989, 1280, '100'],
    ]);
    expect(pictures[0]).toMatchObject({ format: 'jpeg', width: 1280, height: 989 });
  });

  it('name a page that is not there', async () => {
    for (const job of [parsers.pictures, parsers.slice]) {
      await expect(job(makePdf(['one']), [2])).rejects.toMatchObject({ code: 'not_found' });
    }
  });

  it('give a scan its text, outline and page numbers, batch by batch, even from a sheet fed in upside down', async () => {
    const titles = ['Paying the Deposit', 'Garden Upkeep', 'Giving Notice'];
    const pdf = await scan(
      titles.map((text, index) => ({
        texts: [{ text, size: 18, y: 700 }, ...linesFrom(PROSE, 670), { text: `Page ${index + 11}`, y: 40 }],
        entries: index === 2 ? '/Rotate 180' : '',
      })),
    );
    const half = await parsers.recognize(pdf, await parse(pdf), [1, 2]);
    expect(half.pages.map(({ awaitsOcr }) => awaitsOcr)).toEqual([undefined, undefined, true]);

    const { pages, sections } = await parsers.recognize(pdf, half, [3]);
    expect(pages).toEqual(
      titles.map((title, index) => ({
        text: `${title}\n${PROSE}\nPage ${index + 11}`,
        label: `${index + 11}`,
        visual: true,
        byOcr: true,
      })),
    );
    expect(sections).toEqual(titles.map((title, index) => ({ title, page: index + 1, level: 1 })));
  });
});
