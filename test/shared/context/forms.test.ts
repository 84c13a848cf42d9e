import { describe, expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { makePng, noise } from '../../support/images.ts';
import { makePdf } from '../../support/pdf.ts';
import { inline, startProduct } from '../../support/product.ts';
import { digestPattern, documentsIn, extendsPrompt, imagesIn, promptText } from '../../support/prompts.ts';
import { prose, report } from '../../support/prose.ts';
import { storageFaults } from '../../support/storage-faults.ts';

const COLD = 400;
const MEDIUM = report(26_000, 'The dredger is called Maud.');
const LONG = report(120_000, 'The dredger is called Maud.');
const pagesIn = (request) => promptText(request).match(/<page /g)?.length ?? 0;

describe('on the turn that attaches it, a document', () => {
  it('is a native block if it is a short PDF, all its text if it is of middling length, and otherwise its digest', async () => {
    const { chat } = await startProduct();
    const files = [
      await chat.upload('short.pdf', makePdf([prose(500)])),
      await chat.upload('medium.md', MEDIUM),
      await chat.upload('long.md', LONG),
    ];
    const { first } = await chat.say('Hello.', files);
    expect(documentsIn(first)).toHaveLength(1);
    expect(pagesIn(first)).toBe(files[1].pages);
    expect(files.map((file) => digestPattern(file).test(promptText(first)))).toEqual([false, false, true]);
    for (const { filename, uploadId } of files)
      expect(promptText(first)).toContain(`name="${filename}" upload_id="${uploadId}"`);
  });

  it("goes as text once Bedrock's five native blocks are used up, whatever its name", async () => {
    const { chat } = await startProduct();
    const files = range(1, 6).map((seed) => inline('Büro "Ost"  <1>.pdf', makePdf([prose(300, seed)])));
    const { first } = await chat.say([], files);
    expect([documentsIn(first).length, pagesIn(first)]).toEqual([5, 1]);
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

  it('is not sent twice when it is attached again', async () => {
    const { chat } = await startProduct();
    const file = inline('medium.md', MEDIUM);
    const once = await chat.say('Hello.', [file]);
    expect(pagesIn((await chat.say('Again.', [file])).first)).toBe(pagesIn(once.first));
    expect((await chat.call('GET', '/uploads')).uploads).toHaveLength(1);
  });

  it('is never a native block or an image for a model that does not see', async () => {
    const { chat } = await startProduct({ CHAT_MODEL_ID: 'meta.llama-text-only' });
    const { first } = await chat.say('Hello.', [
      inline('a.pdf', makePdf(['Mooring fees'])),
      inline('b.png', await makePng()),
    ]);
    expect([...documentsIn(first), ...imagesIn(first)]).toEqual([]);
    expect(promptText(first)).toMatch(/Mooring fees.*Image not shown/s);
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

  it.each([
    ['Look at Harbour 2026.md again.', true],
    ['What did harbour 2026 say?', true],
    ['What about the harbour?', false],
  ])('is pinned on a cold turn only if the message names it: %s', async (message, pinned) => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('Harbour 2026.md', MEDIUM);
    await chat.say('Hello.', [file]);
    product.advance(COLD);
    expect(digestPattern(file).test(promptText((await chat.say(message)).first))).toBe(!pinned);
  });

  it('counts a change of the system prompt as cold', async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('medium.md', MEDIUM);
    await chat.say('Hello.', [file]);
    await product.restart({ SYSTEM_PROMPT: 'Answer in verse.' });
    expect(promptText((await chat.say('Hello.')).first)).toMatch(digestPattern(file));
    expect((await chat.call('GET', '/ledger')).turns.map((turn) => turn.cache)).toEqual([
      'first_turn',
      'prompt_changed',
    ]);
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

  it("shrinks to its handle when newer digests fill the digests' budget", async () => {
    const { product, chat } = await startProduct({ COMPACTION_TOKENS: 4000, WHOLE_DOCUMENT_TOKENS: 0 });
    const outlined = (seed) =>
      range(1, 30)
        .map((section) => `# Section ${section} of part ${seed}\n\nText.`)
        .join('\n\n');
    const files = [
      await chat.upload('1.md', outlined(1)),
      await chat.upload('2.md', outlined(2)),
      await chat.upload('3.md', outlined(3)),
    ];
    for (const file of files) await chat.say('Hello.', [file]);
    product.advance(COLD);
    const text = promptText((await chat.say('Hello.')).first);
    expect([files[0], files[2]].map((file) => digestPattern(file).test(text))).toEqual([false, true]);
    expect(text).toContain(`name="1.md" upload_id="${files[0].uploadId}"`);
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
  it('next-turn gives a digest on every restore, for a small document too', async () => {
    const { chat } = await startProduct({ DOCUMENT_OFFLOAD: 'next-turn' });
    const file = await chat.upload('small.md', report(2000));
    const turns = [await chat.say('Hello.', [file]), await chat.say('Hello.')];
    expect(turns.map(({ first }) => digestPattern(file).test(promptText(first)))).toEqual([false, true]);
  });

  it('never keeps a long document whole, when cold and past the ceiling too', async () => {
    const { product, chat } = await startProduct({ DOCUMENT_OFFLOAD: 'never', COMPACTION_TOKENS: 8000 });
    const file = await chat.upload('long.md', LONG);
    await chat.say('Hello.', [file]);
    product.advance(COLD);
    expect(pagesIn((await chat.say('Hello.')).first)).toBe(file.pages);
    expect(await chat.events('compaction')).toEqual([]);
  });

  it('without rehydration, a placeholder stands in place of the digest', async () => {
    const { chat } = await startProduct({ DOCUMENT_REHYDRATE_ENABLED: false });
    const text = promptText((await chat.say('Hello.', [await chat.upload('long.md', LONG)])).first);
    expect(text).toContain('[Document placeholder: name=long.md');
    expect(text).not.toContain('<document-digest');
  });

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

  it("get the request's bytes before their message's PDFs do, which go as text", async () => {
    const { chat } = await startProduct();
    const heavyPdf = (seed) => Buffer.concat([makePdf([prose(100, seed)]), Buffer.alloc(4.4e6, ' ')]);
    const files = [];
    for (const seed of range(1, 3)) files.push(await chat.upload('a.pdf', heavyPdf(seed)));
    files.push(await chat.upload('photo.png', await noise(560, 560).png().toBuffer()));
    const { first } = await chat.say('Look.', files);
    expect([documentsIn(first).length, pagesIn(first), imagesIn(first).length]).toEqual([2, 1, 1]);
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
