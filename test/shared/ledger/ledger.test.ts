import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { withUnread } from '../../../shared/documents/ocr/progress.ts';
import { DEPLOYMENT_DIMENSION, METRICS, NAMESPACE } from '../../../shared/ledger/catalogue.ts';
import { range, sumOf } from '../../../shared/numbers.ts';
import { makePng } from '../../support/images.ts';
import { makePdf } from '../../support/pdf.ts';
import { inline, MODEL_ERROR, parsers, refusal, startProduct } from '../../support/product.ts';
import { prose, report } from '../../support/prose.ts';
import { storageFaults } from '../../support/storage-faults.ts';

describe('the ledger', () => {
  it("records each call's tokens as Bedrock billed them, its gap and its documents, and what resending would cost", async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('a.pdf', makePdf(range(1, 40).map((page) => prose(2500, page))));
    product.readNext({ upload_id: file.uploadId, page_range: { start: 2, end: 4 } });
    await chat.say('Hello.', [file]);
    product.advance(100);
    await chat.say('Hello.');
    const { turns, totals } = await chat.call('GET', '/ledger');

    const billed = product.chatCalls.map(({ usage }) => [
      usage.inputTokens,
      usage.cacheReadInputTokens,
      usage.cacheWriteInputTokens,
      usage.outputTokens,
    ]);
    const calls = turns.flatMap((turn) => turn.calls);
    expect(
      calls.map((call) => [call.inputTokens, call.cacheReadTokens, call.cacheWriteTokens, call.outputTokens]),
    ).toEqual(billed);
    expect(calls[1].documents).toMatchObject({
      attached: 1,
      whole: 0,
      digests: 1,
      slices: 1,
      formats: ['pdf'],
      reads: 1,
    });
    expect(calls[2].gapSeconds).toBeGreaterThan(100);
    expect(totals).toMatchObject({
      turns: 2,
      calls: 4,
      fullDocumentCalls: 0,
      digestOnlyCalls: 3,
      reads: 1,
      pagesRead: 3,
    });
    // 40 pages of 1,600 and 600 tokens: written to the cache once at $3.75 a million, and then read at $0.30.
    expect(turns.map((turn) => turn.resendCostUsd)).toEqual([expect.closeTo(0.33, 1), expect.closeTo(0.027, 2)]);
    expect(sumOf(product.logs, (line: any) => line.ModelCostUsd ?? 0)).toBeCloseTo(totals.costUsd, 9);
  });
});

describe('the metrics', () => {
  /** One of everything that can happen. Every name and text has the word "godwit" in it. */
  async function busyDay() {
    const faults = storageFaults();
    const scan = {
      format: 'pdf',
      unit: 'page',
      pages: Array(9).fill({ text: '', awaitsOcr: true }),
      sections: [],
      captions: [],
      sheets: [],
    };
    const moody = {
      ...parsers,
      parse: async (bytes, name) => {
        if (name === 'godwit-poison.txt') throw new Error('godwit');
        return name === 'godwit-scan.pdf' ? { document: scan } : parsers.parse(bytes, name);
      },
      recognize: (_, document, pages) =>
        pages.includes(1) ? Promise.reject(new Error('godwit')) : Promise.resolve(withUnread(document, pages)),
    };
    const settings = { COMPACTION_TOKENS: 8000, MAX_LIVE_IMAGES: 1, MAX_MESSAGE_TOKENS: 5000, DEPLOYMENT_NAME: 'test' };
    const application = { tools: { ticket: { inputSchema: z.object({}), execute: () => 'godwit' } } };
    const { product, chat } = await startProduct(settings, { ...faults.options, parsers: moody, application });
    for (const name of ['godwit-poison.txt', 'godwit-scan.pdf']) await chat.upload(name, 'godwit');
    await chat.upload('godwit.pdf', '%PDF-1.4 godwit');

    const content = report(24_000, 'godwit');
    product.replyNext({ reads: [{ query: 'godwit' }], toolCalls: [{ name: 'ticket', input: {} }] });
    const attached = await chat.upload('godwit.md', content);
    const { id, replyId } = await chat.say('godwit', [attached, inline('godwit.png', await makePng())]);
    for (const value of [1, -1]) await chat.call('PUT', `/messages/${replyId}/feedback`, { value });
    product.advance(400);
    product.replyNext(refusal('godwit'));
    await chat.say('godwit', [await chat.upload('godwit.md', content)]);
    for (const seed of [2, 3]) await chat.say('godwit', [inline('godwit.png', await makePng(8, 8, seed))]);

    product.small = () => MODEL_ERROR;
    for (const _ of range(1, 4)) await chat.say('godwit');
    for (const index of range(1, 9)) await chat.say(`godwit ${prose(22_000, index)}`);
    await chat.call('DELETE', `/uploads/${attached.uploadId}`);
    await chat.say('godwit');
    product.replyNext({ text: 'godwit', exception: { name: 'throttlingException', message: 'godwit' } });
    await chat.attempt('godwit', [], { id, messageId: id });
    faults.arm({ matches: () => true });
    await chat.request('GET', '');
    faults.heal();

    product.options.embed = (text) =>
      text.includes('flies') ? [1] : text.includes('!') ? refusal('godwit') : MODEL_ERROR;
    await product.restart({ DOCUMENT_REHYDRATE_ENABLED: false, WHOLE_DOCUMENT_TOKENS: 0 });
    await chat.say('godwit', [inline('godwit.txt', 'godwit!')]);
    await chat.read({
      upload_id: (await chat.upload('godwit-flies.txt', 'The godwit flies.')).uploadId,
      query: 'godwit',
    });
    const library = await product.library({ name: 'godwit' });
    await library.upload('godwit.txt', 'The godwit flies.');
    await product.conversation().say('godwit', [], { libraries: [library.id] });
    await product.restart({ USER_DAILY_USD: 0 });
    await chat.attempt('godwit');
    await product.stack.idle();
    return { logs: product.logs, ledger: await chat.call('GET', '/ledger') };
  }

  it("are all really emitted, with the catalogue's units and dimensions, and hold no name or text", async () => {
    const { logs, ledger } = await busyDay();
    const emitted = logs.flatMap((line) =>
      (line._aws?.CloudWatchMetrics ?? []).flatMap(({ Namespace, Dimensions, Metrics }) =>
        Metrics.map(({ Name, Unit }) =>
          JSON.stringify([Namespace, Name, Unit, Dimensions, line[DEPLOYMENT_DIMENSION]]),
        ),
      ),
    );
    const catalogued = Object.entries(METRICS).map(([name, { unit, by }]) =>
      JSON.stringify([
        NAMESPACE,
        name,
        unit,
        [[DEPLOYMENT_DIMENSION], ...(by ? [[DEPLOYMENT_DIMENSION, by]] : [])],
        'test',
      ]),
    );
    expect([...new Set(emitted)].sort()).toEqual(catalogued.sort());
    expect(JSON.stringify([logs, ledger])).not.toMatch(/godwit/i);
  });
});
