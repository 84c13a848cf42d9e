import { describe, expect, it, vi } from 'vitest';
import { rehydrate } from '../../../shared/context/rehydrate.ts';
import { sha256Of } from '../../../shared/store/keys.ts';

const upload = (uploadId, filename, size, more = {}) => ({
  uploadId,
  filename,
  size,
  digest: { text: `digest ${uploadId}` },
  ...more,
});
const placeholder = (name, size) => ({
  text: `[Document placeholder: name=${name}, format=pdf, original_size=${size} bytes]`,
});
const document = (name, content) => ({ document: { name, format: 'pdf', source: { bytes: Buffer.from(content) } } });

async function textsOf(content, uploads) {
  const [message] = await rehydrate([{ role: 'user', content }], uploads);
  return message.content.map((block) => block.text);
}

describe('rehydrate', () => {
  it('matches bytes by their hash, whatever they are called', async () => {
    const uploads = [
      upload('a', 'other.pdf', 3, { sha256: sha256Of('one') }),
      upload('b', 'A.pdf', 3, { sha256: sha256Of('two') }),
    ];
    expect(await textsOf([document('A_pdf', 'one')], uploads)).toEqual(['digest a']);
  });

  it('never takes a namesake whose bytes are known to differ', async () => {
    const uploads = [upload('a', 'A.pdf', 3, { sha256: sha256Of('two') })];
    expect(await textsOf([document('A_pdf', 'one')], uploads)).toEqual([placeholder('A_pdf', 3).text]);
  });

  it('matches a sanitised name with its suffix, then the size, then the newest row, each row once', async () => {
    const uploads = [upload('old', 'A B.pdf', 5), upload('sized', 'A B.pdf', 7), upload('new', 'A B.pdf', 5)];
    const content = [
      placeholder('A B_pdf', 9),
      placeholder('A B_pdf_2', 7),
      placeholder('A B_pdf_3', 5),
      placeholder('A B_pdf_4', 5),
    ];
    expect(await textsOf(content, uploads)).toEqual([content[0].text, 'digest sized', 'digest new', 'digest old']);
  });

  it('does not take one name in another script for another, though both are sanitised alike', async () => {
    const uploads = [upload('pay', '給与.pdf', 5)];
    expect(await textsOf([placeholder('会議.pdf', 9)], uploads)).toEqual([placeholder('会議.pdf', 9).text]);
    expect(await textsOf([placeholder('___pdf', 5)], uploads)).toEqual(['digest pay']);
  });

  it('looks inside tool results, leaves s3Location blocks alone, and does not change its input', async () => {
    const remote = { document: { name: 'A_pdf', format: 'pdf', source: { s3Location: { uri: 's3://bucket/key' } } } };
    const messages: any = [
      { role: 'user', content: [{ toolResult: { toolUseId: 't', content: [placeholder('A_pdf', 5)] } }, remote] },
    ];
    const before = JSON.stringify(messages);
    const [{ content }] = await rehydrate(messages, [upload('a', 'A.pdf', 5)]);
    expect(content).toEqual([{ toolResult: { toolUseId: 't', content: [{ text: 'digest a' }] } }, remote]);
    expect(JSON.stringify(messages)).toBe(before);
  });

  it('looks the uploads up once, not at all without a document, and goes on if that fails', async () => {
    const lookUp = vi.fn(() => Promise.reject(new Error('Down.')));
    await textsOf([{ text: 'Hello' }], lookUp);
    expect(lookUp).not.toHaveBeenCalled();
    expect(await textsOf([document('A', 'one'), document('B', 'three')], lookUp)).toEqual([
      placeholder('A', 3).text,
      placeholder('B', 5).text,
    ]);
    expect(lookUp).toHaveBeenCalledOnce();
  });
});
