import { describe, expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { makePng } from '../../support/images.ts';
import { makePdf, makeScannedPdf } from '../../support/pdf.ts';
import { inline, startProduct } from '../../support/product.ts';
import { digestPattern, documentsIn, extendsPrompt, imagesIn, promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';
import { storageFaults } from '../../support/storage-faults.ts';

const COLD = 400;
const MEDIUM = report(26_000, 'The dredger is called Maud.');
const LONG = report(120_000, 'The dredger is called Maud.');
const pagesIn = (request) => promptText(request).match(/<page /g)?.length ?? 0;

describe('on the turn that attaches it, a document', () => {
  it('comes with the picture of a scanned page before OCR has read it, and the same one after a restart', async () => {
    const { product, chat } = await startProduct();
    product.stack.queues.enrich.pause();
    const { first, last } = await chat.say('Hello.', [inline('scan.pdf', await makeScannedPdf(['Permits', 'Fees']))]);
    expect([imagesIn(first).length, pagesIn(first), documentsIn(first).length]).toEqual([2, 2, 0]);
    await product.restart();
    expect(extendsPrompt(last, (await chat.say('Hello.')).first)).toBe(true);
  });

  it('brings the best page for the message with it when it is a digest, and not again while that is in the prompt', async () => {
    const { chat } = await startProduct();
    const asked = await chat.say('What is the dredger called?', [await chat.upload('long.md', LONG)]);
    const wide = await chat.say('The tide and the quay?');
    expect(promptText(asked.first)).toContain('The dredger is called Maud.');
    const found = (request) => promptText(request).match(/<(page|hit) /g).length;
    expect(promptText(wide.first)).toContain('<hit ');
    for (const again of ['What is the dredger called?', 'The tide and the quay?'])
      expect(found((await chat.say(again)).first)).toBe(found(wide.first));
  });
});

describe('on later turns, a document', () => {
  it('stays whole while the cache is warm, and is its digest from the first cold turn on', async () => {
    const { product, chat } = await startProduct();
    const [medium, small] = [
      await chat.upload('medium.md', MEDIUM),
      await chat.upload('small.md', report(4000, 'The tug is blue.')),
    ];
    const attached = await chat.say('Hello.', [medium, small]);
    product.advance(290);
    const warm = await chat.say('Hello.');
    expect(extendsPrompt(attached.last, warm.first)).toBe(true);
    expect(warm.calls[0].usage.cacheReadInputTokens).toBeGreaterThan(7000);

    product.advance(COLD);
    const cold = await chat.say('Hello.');
    expect(promptText(cold.first)).toMatch(digestPattern(medium));
    expect(promptText(cold.first)).not.toContain('Maud');
    expect(promptText(cold.first), 'a small one is not worth offloading').toContain('The tug is blue.');
    expect(extendsPrompt(cold.last, (await chat.say('Back to medium.md.')).first)).toBe(true);
    expect(await chat.events('document_offload')).toMatchObject([{ uploadId: medium.uploadId, reason: 'cold' }]);
    expect(await chat.events('document_rehydrated')).toHaveLength(2);
  });

  it('keeps the digest that it was shown with until the cache is cold, and then gains its abstract', async () => {
    const { product, chat } = await startProduct();
    product.stack.queues.enrich.pause();
    const attached = await chat.say('Hello.', [inline('long.md', LONG)]);
    product.stack.queues.enrich.resume();
    await product.stack.idle();
    await product.restart();
    expect(extendsPrompt(attached.last, (await chat.say('Hello.')).first)).toBe(true);
    product.advance(COLD);
    expect([attached, await chat.say('Hello.')].map(({ first }) => promptText(first).includes('<abstract>'))).toEqual([
      false,
      true,
    ]);
  });

  it('has its reads and excerpts shrunk to a line at a cold turn', async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('long.md', LONG);
    product.readNext({ upload_id: file.uploadId, page_range: { start: 3, end: 5 } });
    await chat.say('What is the dredger called?', [file]);
    product.advance(COLD);
    const { first } = await chat.say('Hello.');
    expect(pagesIn(first)).toBe(0);
    expect(promptText(first)).toContain(`${file.uploadId} pages 3-5`);
  });

  it('becomes a placeholder for one turn when it cannot be loaded, and the turn goes on', async () => {
    const faults = storageFaults();
    const { product, chat } = await startProduct({}, faults.options);
    await chat.say('Hello.', [await chat.upload('medium.md', MEDIUM)]);
    await product.restart();
    faults.arm({ matches: ({ path }) => path.includes('pages-') });
    expect(promptText((await chat.say('Hello.')).first)).toContain(
      `[Document placeholder: name=medium.md, format=md, original_size=${MEDIUM.length} bytes]`,
    );
    faults.heal();
    expect(promptText((await chat.say('Hello.')).first)).toContain('Maud');
    expect(await chat.events('document_stripped')).toHaveLength(1);
  });
});

describe('the switches', () => {
  it('without digests at upload, one is built when it is needed, with no model call, and stored', async () => {
    const { product, chat } = await startProduct({ DOCUMENT_DIGEST_ENABLED: false });
    const file = await chat.upload('long.md', LONG);
    expect(file.digest).toBeUndefined();
    expect(promptText((await chat.say('Hello.', [file])).first)).toMatch(/<document-digest.*Tariffs/s);
    expect((await chat.call('GET', `/uploads/${file.uploadId}`)).digest.sections).toHaveLength(2);
    expect(product.smallCalls).toEqual([]);
  });

  it('without the tool, nothing names it, and earlier reads become text', async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('long.md', LONG);
    product.readNext({ upload_id: file.uploadId, pattern: 'Maud' });
    await chat.say('Hello.', [file]);
    await product.restart({ DOCUMENT_READ_ENABLED: false });
    const { first } = await chat.say('Hello.');
    expect(first.toolConfig).toBeUndefined();
    expect(JSON.stringify(first)).not.toContain('document_read');
  });
});

describe('images', () => {
  const shot = async (seed) => inline(`shot ${seed}.png`, await makePng(32, 32, seed));

  it('leave their handles when a trim strips them, and can be read back', async () => {
    const { chat } = await startProduct({ MAX_LIVE_IMAGES: 2 });
    const turns = [];
    for (const seed of range(1, 4)) turns.push(await chat.say('Look.', [await shot(seed)]));
    expect(turns.map(({ first }) => imagesIn(first).length)).toEqual([1, 2, 1, 2]);
    expect(promptText(turns[3].first)).toMatch(/name="shot 1.png"[^\n]*Image not shown/);
    expect(await chat.events('images_stripped')).toEqual([{ kind: 'images_stripped', images: 2 }]);
    expect((await chat.read({ upload_id: 'shot 1.png' })).content.some((block) => block.image)).toBe(true);
  });

  it('of the running turn go regardless of the limit', async () => {
    const { chat } = await startProduct({ MAX_LIVE_IMAGES: 2 });
    const { first } = await chat.say('Look.', await Promise.all(range(1, 5).map(shot)));
    expect(imagesIn(first)).toHaveLength(5);
  });

  it("stay within Bedrock's twenty, documents included, when every limit is off", async () => {
    const { chat } = await startProduct({ MAX_LIVE_IMAGES: 0, MAX_LIVE_IMAGE_BYTES: 0, IMAGE_STRIP_DEPTH_TOKENS: 0 });
    await chat.say('Look.', await Promise.all(range(1, 12).map(shot)));
    const pdfs = range(1, 5).map((seed) => inline('a.pdf', makePdf([prose(100, seed)])));
    const { first } = await chat.say('Look.', [...pdfs, ...(await Promise.all(range(13, 26).map(shot)))]);
    expect([imagesIn(first).length, documentsIn(first).length + pagesIn(first)]).toEqual([14, 5]);
  });
});
