import { describe, expect, it } from 'vitest';
import { createClient } from '../../../client/index.ts';
import { startProduct } from '../../support/product.ts';

describe('a table in a code page', () => {
  const table = Buffer.from('id;name\r\n1;Mu\xf1oz\r\n2;Smith', 'latin1');

  const clientOf = ({ stack }, chat) =>
    createClient({ baseUrl: stack.url, token: () => stack.tokenFor(chat.user) }).conversation(chat.id);

  it.each([
    ['es-ES,en;q=0.8', undefined, 'cp1252', 'Muñoz'],
    ['en;q=0.5, pl', undefined, 'cp1250', 'Muńoz'],
    ['pl', 'Latin1', 'latin1', 'Muñoz'],
  ])('from a sender of %s, who names the encoding %s, is read as %s and says so', async (sender, named, as, word) => {
    const { product, chat } = await startProduct();
    const row = await clientOf(product, chat).upload('a.csv', table, { language: sender, encoding: named });
    expect([row.encoding, row.digest.text]).toEqual([as, expect.stringContaining(`encoding="${as}"`)]);
    expect((await chat.read({ pages: '1' })).text).toContain(word);
  });

  it('is refused at once under an unknown encoding, but not for a language that makes no sense', async () => {
    const { product, chat } = await startProduct();
    const { startUpload } = clientOf(product, chat);
    await expect(startUpload('a.csv', 9, { encoding: 'klingon' })).rejects.toThrow(/encoding: not a known/);
    await expect(startUpload('a.csv', 9, { language: 'en_US!' })).resolves.toHaveProperty('uploadId');
  });
});
