import { DefaultChatTransport, readUIMessageStream } from 'ai';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { describe, expect, it } from 'vitest';
import { ImageGuard, withoutImages } from '../../../shared/http/ui/image-guard.ts';
import { makePdf } from '../../support/pdf.ts';
import { filePart, inline, startProduct } from '../../support/product.ts';

describe('the chat stream', () => {
  it("gives the AI SDK's own client the message that a reload gives", async () => {
    const { product, chat } = await startProduct();
    const file = await chat.upload('fees.pdf', makePdf(['Fees', 'Forty crowns']));
    const cite = (page) => `[p. ${page}](upload:${file.uploadId}#page=${page})`;
    product.replyNext(
      { text: 'Let me look.', reads: [{ upload_id: file.uploadId, page_range: { start: 2 } }] },
      { text: `Forty ${cite(2)} ${cite(2)} ${cite(3)} ![x](https://example.test/?secret)`, deltaLength: 1 },
    );
    const headers = { authorization: `Bearer ${await product.stack.tokenFor(chat.user)}` };
    const stream = await new DefaultChatTransport({ api: `${product.stack.url}/api/chat`, headers }).sendMessages({
      chatId: chat.id,
      trigger: 'submit-message',
      messages: [
        {
          id: 'm1',
          role: 'user',
          parts: [filePart(file), filePart(inline('empty.txt', '')), { type: 'text', text: 'The fee?' }],
        },
      ],
    } as any);
    let message;
    for await (message of readUIMessageStream({ stream, terminateOnError: true }));

    expect(message).toEqual((await chat.call('GET', '')).messages[1]);
    expect(message.parts.map(({ type }) => type)).toEqual([
      'data-file-error',
      'step-start',
      'text',
      'tool-document_read',
      'step-start',
      'text',
      'source-document',
    ]);
    expect(message.parts.at(-1)).toMatchObject({
      title: 'fees.pdf, p. 2',
      providerMetadata: { dogear: { uploadId: file.uploadId, page: 2 } },
    });
    expect(message.parts.at(-2).text).toContain('!\\[x]');
  });

  it.each([
    ['max_tokens', 'length'],
    ['guardrail_intervened', 'content-filter'],
  ])("says Bedrock's %s in the client's words", async (stopReason, finishReason) => {
    const { product, chat } = await startProduct();
    product.replyNext({ text: 'So', stopReason });
    expect((await chat.say('Hello.')).chunks.at(-1)).toMatchObject({ finishReason });
  });
});

describe('the image guard', () => {
  const bits = [
    '!',
    '[',
    ']',
    '![a]',
    '(//x)',
    '[a]: //x',
    '[^1]',
    '[^1]: ',
    ':',
    '\\',
    '`',
    '```',
    '\n```\n',
    '~~~',
    '\n',
    '\n\n',
    '\r',
    ' ',
    '    ',
    '> ',
    '- ',
    '|',
    '<',
    'img',
    ' src=x>',
    '<div>',
    'a',
  ];
  const dialects = [{}, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }];
  const loadsImage = (node) =>
    (/^image/.test(node.type) && node.url !== '') ||
    (node.type === 'html' && /<img\s/.test(node.value)) ||
    Boolean(node.children?.some(loadsImage));

  it('lets no image through at any moment of a stream, in CommonMark or GFM, however the deltas fall', () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...bits), { size: 'medium' }), (deltas) => {
        const guard = new ImageGuard();
        let shown = '';
        for (const delta of [...deltas, undefined]) {
          shown += delta === undefined ? guard.end() : guard.push(delta);
          if (/!\[|<img/.test(shown))
            expect(
              dialects.some((dialect) => loadsImage(fromMarkdown(shown, dialect))),
              shown,
            ).toBe(false);
        }
        expect(shown).toBe(withoutImages(deltas.join('')));
        expect(shown.replaceAll('&lt;', '<').replaceAll('\\', '')).toBe(deltas.join('').replaceAll('\\', ''));
      }),
    );
  });

  it.each([
    'See[^1]\n\n[^1]: a note\n\n    ![x](//x)',
    '<div>\n```\n\n![x](//x)',
    'Hello![x](//x)',
    'Hello![x]\n\n[x]: //x',
    '[x]: //x\n\nHello![x]',
  ])('is not fooled by %j', (text) => {
    const loads = (markdown) => dialects.some((dialect) => loadsImage(fromMarkdown(markdown, dialect)));
    expect([loads(text), loads(withoutImages(text))]).toEqual([true, false]);
  });

  it.each([
    'Use `vec![1, 2]` here [p. 2](upload:u1#page=2).',
    '```md\n![logo](//x)\n\n<img src="x">\n```',
    'Yes! [A link](//x)',
  ])('leaves code and links alone: %j', (text) => {
    const guard = new ImageGuard();
    expect([...text].map((character) => guard.push(character)).join('') + guard.end()).toBe(text);
  });

  it('holds back nothing of ordinary text', () => {
    expect(new ImageGuard().push('The fee is 40 crowns')).toBe('The fee is 40 crowns');
  });
});
