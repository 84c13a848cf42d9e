import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { capMessage, OMITTED, RESULT_OMITTED } from '../../../shared/context/message-cap.ts';
import { sumOf } from '../../../shared/numbers.ts';
import { estimateTokens } from '../../../shared/text/tokens.ts';

const text = (words): any => ({ kind: 'text', text: words });
const result = (...blocks): any => ({ kind: 'toolResult', id: 't', status: 'success', blocks });
const FILE: any = { kind: 'attachment', uploadId: 'u1', name: 'a.png' };

describe('the message cap', () => {
  it('cuts the block that crosses it, marks the next in its place, and lets the rest go behind that marker', () => {
    const { blocks, cut } = capMessage(
      [text('aaaa'), text('b'.repeat(40)), text(' '), FILE, text('cccc'), text('dddd')],
      3,
    );
    expect(blocks).toEqual([
      text('aaaa'),
      text('bbbbbbbb\n[truncated — original was 10 tokens]'),
      text(' '),
      FILE,
      text(OMITTED),
    ]);
    expect(cut).toEqual({ originalTokens: 13, omittedBlocks: 2 });
  });

  it('omits, and does not cut, a block that starts exactly at the cap', () => {
    expect(capMessage([text('aaaa'), text('bbbb')], 1).blocks).toEqual([text('aaaa'), text(OMITTED)]);
  });

  it('keeps the place of a tool result that lies past it', () => {
    const { blocks } = capMessage([result(text('a'.repeat(8))), result(text('bbbb'), FILE)], 1);
    expect(blocks).toEqual([
      result(text('aaaa\n[truncated — original was 2 tokens]')),
      result(text(RESULT_OMITTED), FILE),
    ]);
  });

  it('gives back the very message where there is nothing to cut, and otherwise stays within the cap but for its markers', () => {
    fc.assert(
      fc.property(
        fc.array(fc.string({ unit: 'grapheme', maxLength: 30 })),
        fc.integer({ min: 1, max: 80 }),
        (texts, limit) => {
          const given = texts.map(text);
          const { blocks, cut } = capMessage(given, limit);
          const kept = blocks.map((block: any) => block.text.replace(OMITTED, '').replace(/\n\[truncated .*$/, ''));
          expect(
            sumOf(
              kept.filter((words) => words.trim()),
              estimateTokens,
            ),
          ).toBeLessThanOrEqual(limit);
          expect(kept.every((words) => words.isWellFormed())).toBe(true);
          expect(blocks === given).toBe(!cut);
        },
      ),
    );
  });
});
