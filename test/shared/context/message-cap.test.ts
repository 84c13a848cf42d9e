import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { capMessage, ENDS_WITH, OMITTED, RESULT_OMITTED } from '../../../shared/context/message-cap.ts';

const text = (words): any => ({ kind: 'text', text: words });
const result = (...parts): any => ({ kind: 'toolResult', id: 't', status: 'success', parts });
const FILE: any = { kind: 'file', uploadId: 'u1' };

describe('the message cap', () => {
  it('cuts the block that crosses it, marks the next in its place, and keeps the end', () => {
    const question = 'Which of these is the cheapest of them?!';
    const { parts, cut } = capMessage(
      [text('aaaa'), text('b'.repeat(400)), text(' '), FILE, text('cccc'), text(question)],
      100,
    );
    expect(parts).toEqual([
      text('aaaa'),
      text(`${'b'.repeat(156)}\n[truncated — original was 100 tokens]`),
      text(' '),
      FILE,
      text(OMITTED),
      text(`${ENDS_WITH}\n${question}`),
    ]);
    expect(cut).toMatchObject({ originalTokens: 112, omittedBlocks: 2 });
  });

  it('keeps the place of a tool result that lies past it', () => {
    const { parts } = capMessage([result(text('a'.repeat(800))), result(text('bbbb'), FILE)], 100);
    expect(parts[1]).toEqual(result(text(RESULT_OMITTED), FILE));
  });

  it('gives back the very message where there is nothing to cut, and otherwise one that it would not cut again', () => {
    const texts = fc.array(fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }));
    fc.assert(
      fc.property(texts, fc.integer({ min: 100, max: 400 }), (written, limit) => {
        const given = written.map(text);
        const { parts, cut } = capMessage(given, limit);
        expect(parts === given).toBe(!cut);
        expect(capMessage(parts, limit).cut).toBeUndefined();
        expect(parts.every((part: any) => part.text.isWellFormed())).toBe(true);
      }),
    );
  });
});
