import sharp from 'sharp';
import { describe, expect, it, vi } from 'vitest';
import { ParserStopped } from '../../../shared/documents/pool/protocol.ts';
import { range } from '../../../shared/numbers.ts';
import { userKeyOf } from '../../../shared/store/keys.ts';
import { imagePart, makeDocx, wordParagraph, wordPicture } from '../../support/office.ts';
import { buildPdf, makePdf, makeScannedPdf } from '../../support/pdf.ts';
import { ABSTRACT, inline, MODEL_ERROR, parsers, startProduct } from '../../support/product.ts';
import { promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';
import { postForm } from '../../support/storage.ts';

const keyOf = (area, chat, { uploadId }) => `${area}/${userKeyOf(chat.user)}/${chat.id}/${uploadId}`;
const rowOf = (chat, { uploadId }) => chat.call('GET', `/uploads/${uploadId}`);
const storeOf = (product, chat) =>
  product.stack.services.chat.store.conversation({ user: userKeyOf(chat.user), conversationId: chat.id });

/** Parsers whose PDFs are `pages` scans, and whose OCR takes no time. */
function scansOf(pages, recognize = (page) => `Scanned page ${page}`) {
  const document = {
    format: 'pdf',
    unit: 'page',
    pages: Array(pages).fill({ text: '', awaitsOcr: true }),
    sections: [],
    captions: [],
    sheets: [],
  };
  return {
    ...parsers,
    parse: async () => ({ document }),
    recognize: async (_, before, numbers) => ({
      ...before,
      pages: before.pages.map((page, index) =>
        numbers.includes(index + 1) ? { text: recognize(index + 1), byOcr: true } : page,
      ),
    }),
  };
}

function failsOnPage9(page) {
  if (page === 9) throw new Error('The parser died.');
  return 'Text';
}

describe('an upload', () => {
  it('becomes pages and a digest, and gains an abstract from a sample of the whole document', async () => {
    const { product, chat } = await startProduct();
    const row = await chat.upload('a.pdf', makePdf(range(1, 60).map((page) => `Leaf ${page}\n${prose(2000, page)}`)));
    expect(row).toMatchObject({
      status: 'ready',
      enriched: true,
      format: 'pdf',
      unit: 'page',
      pages: 60,
      digest: { abstract: ABSTRACT },
    });
    expect(promptText(product.smallCalls[0].request)).toMatch(/Leaf 1\b.*Leaf 31\b.*Leaf 58\b/s);
    expect(product.stack.objects.keys('').filter((key) => !key.startsWith('data/'))).toEqual([]);
    expect((await chat.call('GET', '/ledger')).totals.calls).toBe(1);
  });

  it.each([
    ['fails', MODEL_ERROR],
    ['refuses', { text: 'I cannot help with that.', stopReason: 'content_filtered' }],
  ])('is ready without an abstract when the small model %s', async (_, reply) => {
    const { product, chat } = await startProduct();
    product.small = () => reply;
    const { digest, enriched } = await chat.upload('a.md', report(2000));
    expect([enriched, digest.abstract, digest.sections.length]).toEqual([true, undefined, 2]);
  });

  it('is judged by its real size and type, not by what was declared', async () => {
    const { product, chat } = await startProduct();
    const post = async (content) => {
      const form = await chat.call('POST', '/uploads', { filename: 'a.docx', size: 2000 });
      const { ok } = await postForm(form, content);
      await product.stack.idle();
      return { ok, ...(await rowOf(chat, form)) };
    };
    const pdf = makePdf(['Fees']);
    expect(await post(pdf)).toMatchObject({ status: 'ready', format: 'pdf', size: pdf.length });
    expect(await post('')).toMatchObject({ status: 'failed', error: { code: 'empty_file' } });
    expect(await post('x'.repeat(2001))).toMatchObject({ ok: false, status: 'pending' });
  });

  it('is not changed by a second post to its form, nor by events that come twice or out of order', async () => {
    const { product, chat } = await startProduct();
    const { complete, enrich } = product.stack.queues;
    complete.pause();
    const file = await chat.post('a.txt', 'The fee is 40.');
    await enrich.send(keyOf('enrich', chat, file));
    const twice = complete.send(keyOf('incoming', chat, file));
    complete.resume();
    await twice;
    await product.stack.idle();
    const before = await rowOf(chat, file);
    await postForm(file.form, 'The fee is 99.');
    await enrich.send(keyOf('enrich', chat, file));
    await product.stack.idle();
    expect([before.enriched, await rowOf(chat, file)]).toEqual([true, before]);
    expect(await product.everythingStored()).not.toContain('The fee is 99.');
  });

  it('fails after three attempts that die on our side', async () => {
    const parse = vi.fn(() => Promise.reject(new Error('Out of memory.')));
    const { chat } = await startProduct({}, { parsers: { ...parsers, parse } });
    expect(await chat.upload('a.txt', 'Fees')).toMatchObject({
      status: 'failed',
      error: { code: 'upload_incomplete' },
    });
    expect(parse).toHaveBeenCalledTimes(3);
  });

  it.each([
    ['complete', 'claim', { status: 'failed', error: { code: 'upload_incomplete' } }],
    ['enrich', 'claimEnrichment', { status: 'ready', enriched: true }],
  ])('is not tried again after it has killed upload-%s three times', async (lambda, claim, outcome) => {
    const { product, chat } = await startProduct();
    const { queues } = product.stack;
    queues[lambda].pause();
    const file = await chat.post('a.txt', 'The fee is 40.');
    if (lambda === 'enrich') await queues.complete.idle();
    // All that a killed invocation leaves is its claim.
    const { uploads } = storeOf(product, chat);
    for (const _ of range(1, 3)) await uploads[claim](file.uploadId);
    queues[lambda].resume();
    await product.stack.idle();
    expect(await rowOf(chat, file)).toMatchObject(outcome);
    expect(product.smallCalls).toEqual([]);
  });

  it('that was not ready on its own turn joins the next message', async () => {
    const { product, chat } = await startProduct();
    product.stack.queues.complete.pause();
    const waiting = chat.attempt('Hello.', [inline('a.txt', 'The fee is 40.')]);
    await vi.waitFor(async () => expect((await chat.call('GET', '/uploads')).uploads).toHaveLength(1), 10_000);
    await chat.call('POST', '/stop');
    await waiting;
    product.stack.queues.complete.resume();
    await product.stack.idle();
    expect(promptText((await chat.say('And now?')).first)).toMatch(/still being processed.*The fee is 40\./s);
  });
});

describe("the day's 2 GB", () => {
  const useUp = ({ stack }, chat, bytes) =>
    stack.services.chat.store.reserve(userKeyOf(chat.user), bytes, { counter: 'uploadBytes', limit: 2e9, wording: '' });

  it('is not used by forms that were never posted, and holds for forms that are posted together', async () => {
    const { product, chat } = await startProduct();
    await useUp(product, chat, 2e9 - 25);
    const newForm = (size) => chat.call('POST', '/uploads', { filename: 'a.txt', size });
    const forms = await Promise.all(range(1, 5).map(() => newForm(20)));
    await Promise.all(forms.slice(1).map((form) => postForm(form, 'Ten bytes.')));
    await product.stack.idle();
    const { uploads } = await chat.call('GET', '/uploads');
    expect(uploads.map(({ status, error }) => error?.code ?? status).sort()).toEqual([
      'daily_limit',
      'daily_limit',
      'pending',
      'ready',
      'ready',
    ]);
    expect(product.stack.objects.keys('').filter((key) => /original|incoming/.test(key))).toHaveLength(2);
    await expect(newForm(6)).rejects.toThrow(/429.*2 GB/);
    await newForm(5);
  });

  it('counts a file once, however many attempts it takes', async () => {
    const parse = vi.fn(parsers.parse).mockRejectedValueOnce(new Error('Out of memory.'));
    const { product, chat } = await startProduct({}, { parsers: { ...parsers, parse } });
    await useUp(product, chat, 2e9 - 10);
    expect(await chat.upload('a.txt', 'Ten bytes.')).toMatchObject({ status: 'ready' });
  });
});

describe('a scan', () => {
  it('is ready before its OCR, says so in its digest, and can be searched after it', async () => {
    const { product, chat } = await startProduct();
    product.stack.queues.enrich.pause();
    const file = await chat.post('scan.pdf', await makeScannedPdf(['The harbour master signs every permit.']));
    await product.stack.queues.complete.idle();
    const before = await rowOf(chat, file);
    expect(before).toMatchObject({
      status: 'ready',
      enriched: false,
      pagesAwaitingOcr: 1,
      digest: { text: expect.stringMatching(/ocr/i) },
    });
    product.stack.queues.enrich.resume();
    await product.stack.idle();
    expect(await rowOf(chat, file)).toMatchObject({
      enriched: true,
      pagesAwaitingOcr: 0,
      digest: { abstract: ABSTRACT },
    });
    expect((await chat.read({ query: 'permit' })).text).toContain('harbour master');
    expect(product.stack.objects.keys('data/').filter((key) => key.endsWith('/pictures/1'))).toHaveLength(1);
  });

  it('says of each page that OCR could not read, or did not reach in 500 pages, that it has no text', async () => {
    const { chat } = await startProduct({}, { parsers: scansOf(520, failsOnPage9) });
    const row = await chat.upload('scan.pdf', 'any bytes');
    expect(row).toMatchObject({ enriched: true, pagesAwaitingOcr: 0, pagesOcrFailed: 21 });
    expect(row.digest.text).toContain('ocr_failed="9,501-520"');
    expect((await chat.read({ pages: '9,10,501', as: 'text' })).text).toMatch(
      /ocr="failed">\s*\[OCR could not read this page.*Text.*stops after 500 pages/s,
    );
    expect((await chat.read({ query: 'permit' })).text).toContain('21 scanned pages that OCR could not read');
  });

  it('loses no text to restarts, whether they kill the worker or shut its parsers down', async () => {
    let shutdowns = 2;
    const scans = scansOf(20, (page) => {
      if (page === 9 && shutdowns-- > 0) throw new ParserStopped('The parser process was shut down.');
      return `Leaf ${page}`;
    });
    const { product, chat } = await startProduct({}, { parsers: scans });
    const { queues } = product.stack;
    queues.enrich.pause();
    const file = await chat.post('scan.pdf', 'any bytes');
    await queues.complete.idle();
    for (const _ of range(1, 6)) await storeOf(product, chat).uploads.claimEnrichment(file.uploadId);
    queues.enrich.resume();
    await product.stack.idle();
    expect(await rowOf(chat, file)).toMatchObject({
      enriched: true,
      pagesAwaitingOcr: 0,
      pagesOcrFailed: 0,
      digest: { abstract: ABSTRACT },
    });
  });

  it('goes on in another invocation when time is short, and does no page twice', async () => {
    const recognize = vi.fn(() => 'Text');
    const { chat } = await startProduct({}, { parsers: scansOf(20, recognize), timeoutMs: 60_000 });
    expect(await chat.upload('scan.pdf', 'any bytes')).toMatchObject({ digest: { abstract: ABSTRACT } });
    expect(recognize.mock.calls.flat()).toEqual(range(1, 20));
  });

  it.each([
    ['its event is lost', { enrichingAt: Date.now() - 4 * 3600_000 }],
    ['it was stored as enriched with pages that wait', { enriched: true }],
  ])('does not await OCR for ever when %s', async (_, facts) => {
    const { product, chat } = await startProduct({}, { parsers: scansOf(2) });
    product.stack.queues.enrich.pause();
    const file = await chat.post('scan.pdf', 'any bytes');
    await product.stack.queues.complete.idle();
    const { uploads } = storeOf(product, chat);
    await uploads.revise(await uploads.get(file.uploadId), facts);
    const row = await rowOf(chat, file);
    expect(row).toMatchObject({ enriched: true, pagesAwaitingOcr: 0, pagesOcrFailed: 2 });
    const { text } = await chat.read({ pages: '1', as: 'text' });
    expect(text).toContain('[OCR could not read this page');
    expect(row.digest.text + text + (await chat.read({ query: 'fee' })).text).not.toMatch(/awaiting|pending/);
    product.stack.queues.enrich.resume();
  });
});

it('adds the text in a picture to its page after the upload is ready, and keeps the abstract', async () => {
  const { chat } = await startProduct();
  const [shot] = await parsers.pictures(
    buildPdf([{ texts: [{ text: 'Fault code E427 on the boiler', size: 24 }] }]),
    [1],
  );
  const picture = await sharp(shot!.bytes)
    .trim()
    .extend({ top: 30, bottom: 30, left: 30, right: 30, background: 'white' })
    .png()
    .toBuffer();
  const docx = makeDocx(
    ['See the screenshot.', { xml: wordParagraph(wordPicture('shot')) }],
    [imagePart('shot', picture)],
  );
  expect(await chat.upload('note.docx', docx)).toMatchObject({ enriched: true, digest: { abstract: ABSTRACT } });
  expect((await chat.read({ pages: '1', as: 'text' })).text).toMatch(
    /\[Text in image 1, by OCR:\nFault code E427\S* on the boiler\]/,
  );
});
