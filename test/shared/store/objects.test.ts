import { describe, expect, it } from 'vitest';
import { range } from '../../../shared/numbers.ts';
import { postForm, useStorage } from '../../support/storage.ts';

const { store, open, newAddress } = await useStorage();
const FILE: any = { uploadId: 'u1', sha256: 'abc', filename: 'Überblick "2".html' };

describe('stored objects', () => {
  it('arrive through a presigned form', async () => {
    const { incoming } = store.conversation(newAddress()).files;
    expect(await incoming.get('u1')).toBeUndefined();
    expect((await postForm(await incoming.form('u1', 5), 'hello')).ok).toBe(true);
    expect(String(await incoming.get('u1'))).toBe('hello');
  });

  it('come back as they were put, in another process', async () => {
    const address = newAddress();
    const document: any = { format: 'txt', unit: 'part', sections: [], captions: [], pages: [{ text: 'Größe 語' }] };
    const picture: any = { format: 'png', width: 2, height: 3, bytes: Buffer.from([10, 0, 10, 255]) };
    const { files } = store.conversation(address);
    const revision = await files.putDocument(FILE, document);
    await files.putPicture(FILE, 4, picture);
    const other = open().conversation(address).files;
    expect(await other.document({ ...FILE, revision })).toEqual(document);
    expect([await other.picture(FILE, 4), await other.picture(FILE, 5)]).toEqual([picture, undefined]);
  });

  it('are downloaded under their name, and never opened as a page', async () => {
    const { files } = store.conversation(newAddress());
    await files.putOriginal(FILE, Buffer.from('<p>Hello</p>'));
    const response = await fetch(await files.downloadLink(FILE));
    expect(await response.text()).toBe('<p>Hello</p>');
    expect(response.headers.get('content-disposition')).toMatch(/^attachment;.*%C3%9Cberblick/);
    expect(response.headers.get('content-type')).toBe('application/octet-stream');
  });

  it('go with any upload that they drew on, and with no other', async () => {
    const address = newAddress();
    const { frozen } = store.conversation(address);
    const crowd = range(1, 200).map((number) => `u${number}x00000`);
    const texts = await Promise.all(
      [['u1'], ['u2', 'u1'], ['u2'], ['u11'], [], crowd].map((sources) => frozen.freeze('text', sources)),
    );
    const left = async () => (await Promise.all(texts.map(open().conversation(address).frozen.get))).map(Boolean);
    await frozen.removeDrawnFrom('u1', { withUnnamed: false });
    expect(await left()).toEqual([false, false, true, true, true, true]);
    await frozen.removeDrawnFrom('u1');
    expect(await left()).toEqual([false, false, true, true, true, false]);
  });

  it('that name no upload never share a key, so that removing an old one spares its like in a new conversation', async () => {
    const address = newAddress();
    const { frozen } = store.conversation(address);
    const [old, recent] = [await frozen.freeze('A summary.', []), await frozen.freeze('A summary.', [])];
    await frozen.remove(old);
    expect(String(await open().conversation(address).frozen.get(recent))).toBe('A summary.');
  });

  it('of one conversation are removed without those of another whose id starts the same', async () => {
    const address = newAddress();
    const sibling = { ...address, conversationId: 'c-10' };
    const texts = [
      await store.conversation(address).frozen.freeze('a', []),
      await store.conversation(sibling).frozen.freeze('b', []),
    ];
    await store.conversation(address).removeContents();
    const fresh = open();
    expect(await fresh.conversation(address).frozen.get(texts[0])).toBeUndefined();
    expect(String(await fresh.conversation(sibling).frozen.get(texts[1]))).toBe('b');
  });
});

// SeaweedFS allows 255 bytes between two slashes of a key, where S3 limits only the whole key.
const withLongKeys = it.skipIf(process.env.TEST_STORAGE === 'seaweedfs');

withLongKeys('frozen content that names as many uploads as a key can goes with the last of them', async () => {
  const address = { ...newAddress(), conversationId: 'C'.repeat(100) };
  const frozenIn = () => open().conversation(address).frozen;
  const sources = Array.from({ length: 60 }, (_, index) => `k${String(index).padStart(9, '0')}`);
  const summary = await frozenIn().freeze('A summary.', sources);
  expect(String(await frozenIn().get(summary))).toBe('A summary.');
  await frozenIn().removeDrawnFrom(sources[59], { withUnnamed: false });
  expect(await frozenIn().get(summary)).toBeUndefined();
});
