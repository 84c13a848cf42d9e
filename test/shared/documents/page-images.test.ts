import sharp from 'sharp';
import { expect, it } from 'vitest';
import { paragraph, table } from '../../../shared/documents/blocks.ts';
import { imageSourceOf } from '../../../shared/documents/formats.ts';
import { drawImages } from '../../../shared/documents/image-sheet.ts';
import { ImageList } from '../../../shared/documents/page-images.ts';
import { flowingDocument } from '../../../shared/documents/parts.ts';
import { range } from '../../../shared/numbers.ts';
import { makePng } from '../../support/images.ts';
import { imagePart, makeDocx, wordParagraph, wordPicture } from '../../support/office.ts';
import { startProduct } from '../../support/product.ts';
import { readFile } from './read-file.ts';

const numbersOn = ({ pages }) => pages.map((page) => page.images?.map(({ number }) => number));

it('ends a part before its picture is too full, between paragraphs and between rows', () => {
  const images = new ImageList();
  const add = (name, side) => images.add({ name: String(name), inches: { width: side, height: side } });
  const large = range(1, 3).map((name) => paragraph(add(name, 6)));
  const rows = range(4, 8).map((name) => ['Pump', add(name, 2)]);
  expect(numbersOn(flowingDocument('docx', [...large, table(['Part', 'Photo'], rows)], images))).toEqual([
    [1, 2],
    [3, 4, 5],
    [6, 7, 8],
  ]);
});

it('gives an image that is used again its old number, and takes an icon for decoration', () => {
  const images = new ImageList();
  const icon = () => images.add({ name: 'tick', inches: { width: 0.2, height: 0.2 } });
  expect(images.pageOf(`${icon()} ${icon()} [Image 9]`)).toEqual({
    text: '[Image 1] [Image 1] [Image 9]',
    images: [{ number: 1, name: 'tick', decoration: true }],
  });
});

it('draws images in order, cropped, and holds the place of a broken one', async () => {
  const files = { a: await makePng(200, 100, 1), b: Buffer.from('no image'), c: await makePng(200, 100, 2) };
  const source = async (name) => files[name];
  const picture = await drawImages([{ name: 'a' }, { name: 'b' }, { name: 'c', crop: [0, 0.5, 0, 0] }], source);
  expect(picture).toMatchObject({ format: 'png', width: 200, height: 100 + 12 + 90 + 12 + 50 });
  const pixels = await sharp(picture.bytes).raw().toBuffer();
  expect([pixels[0], pixels.at(-3)]).toEqual([67, 134]);
  expect(await drawImages([{ name: 'b' }, { name: 'absent' }], source)).toBeUndefined();
});

it('crops an image before it turns it, and keeps white on a transparent ground visible', async () => {
  const clear = await sharp({ create: { width: 4000, height: 100, channels: 4, background: '#fff0' } })
    .png()
    .toBuffer();
  const picture = await drawImages([{ name: 'a', crop: [0.216, 0, 0, 0], turn: 90 }], async () => clear);
  expect(picture).toMatchObject({ width: 50, height: 1568 });
  expect((await sharp(picture.bytes).raw().toBuffer())[0]).toBeLessThan(220);
});

it.each([
  ['page.html', '<p><img alt="Plan" src="URL">'],
  ['notes.md', '![Plan](URL)'],
  ['export.md', '![Plan][image1]\n\n[image1]: <URL>'],
])('finds the image that %s holds in an address', async (filename, markup) => {
  const png = await makePng();
  const bytes = Buffer.from(markup.replace('URL', `data:image/png;base64,${png.toString('base64')}`));
  const { format, pages } = await readFile(bytes, filename);
  expect(pages[0]).toMatchObject({ text: expect.stringMatching(/^\[Image 1: Plan\]/), visual: true });
  expect(await (await imageSourceOf(format, bytes))(pages[0].images[0].name)).toEqual(png);
});

it("gives a Word page's picture with its text, and says which page has none", async () => {
  const { chat } = await startProduct();
  const picture = (id) => ({ xml: wordParagraph(wordPicture(id)) });
  const blocks = ['The fault:', picture('a'), picture('b'), picture('broken'), 'Long. '.repeat(900)];
  const parts = [imagePart('a', await makePng()), imagePart('b', await makePng()), imagePart('broken', Buffer.of(1))];
  const { uploadId } = await chat.upload('note.docx', makeDocx(blocks, parts));
  const { content, text } = await chat.read({ upload_id: uploadId, page_range: { start: 1, end: 3 }, as: 'image' });
  expect(content.filter((block) => block.image)).toHaveLength(1);
  expect(text).toMatch(/visual="true">The fault:\s+\[Image 1\]/);
  expect(text).toContain('The picture of part 1 shows images 1, 2, in rows');
  expect(text).toContain('No picture of part 2, only text: it could not be rendered');
  expect(text).toContain('No picture of part 3, only text: it holds no image');
  const statusOf = async (page) => (await chat.request('GET', `/uploads/${uploadId}/pages/${page}/image`)).status;
  expect([await statusOf(1), await statusOf(3)]).toEqual([200, 404]);
});
