import sharp from 'sharp';
import { expect, it } from 'vitest';
import { imageSourceOf } from '../../../shared/documents/formats.ts';
import { flat, makeJpeg, makePng, noise } from '../../support/images.ts';
import { fixture } from '../../support/old-formats.ts';
import { readFile } from './read-file.ts';

it('turns a photograph upright, scales it down and drops its metadata', async () => {
  const { picture, pages } = await readFile(await makeJpeg(2000, 500, 6));
  expect(picture).toMatchObject({ format: 'jpeg', width: 392, height: 1568 });
  expect((await sharp(picture.bytes).metadata()).exif).toBeUndefined();
  expect(pages).toEqual([{ text: '', visual: true }]);
});

it('keeps a small picture lossless and at its size', async () => {
  expect((await readFile(await makePng(300, 200))).picture).toMatchObject({ format: 'png', width: 300, height: 200 });
});

it('brings the heaviest picture well under what Bedrock accepts', async () => {
  const { picture } = await readFile(await noise(1568, 1568).png({ compressionLevel: 0 }).toBuffer());
  expect(picture.bytes.length).toBeLessThan(2.5e6);
});

it.each(['gif', 'webp'])('shows the first frame of an animated %s', async (format) => {
  const frames = [await makePng(20, 10, 1), await makePng(20, 10, 2)];
  const { picture } = await readFile(
    await sharp(frames, { join: { animated: true } })
      .toFormat(format)
      .toBuffer(),
  );
  expect(picture).toMatchObject({ width: 20, height: 10 });
  expect((await sharp(picture.bytes).stats()).channels[0].mean).toBeCloseTo(67, -1);
});

it('refuses too many pixels from the header alone, with the number', async () => {
  const bytes = await flat(8, 8).jpeg().toBuffer();
  const size = bytes.indexOf(Buffer.from([0xff, 0xc0])) + 5;
  bytes.writeUInt16BE(10_000, size);
  bytes.writeUInt16BE(10_001, size + 2);
  await expect(readFile(bytes)).rejects.toThrow(/100,000,000 pixels/);
});

it('turns a HEIC into a picture that a model takes', async () => {
  const { format, picture } = await readFile(fixture('red-blue.heic'), 'photo.jpg');
  expect([format, picture]).toMatchObject(['heic', { format: 'jpeg', width: 128, height: 64 }]);
  const colours = await sharp(picture!.bytes).resize(2, 1, { fit: 'fill', kernel: 'nearest' }).raw().toBuffer();
  expect([...colours].map((value) => Math.round(value / 255))).toEqual([1, 0, 0, 0, 0, 1]);
});

it('reads each page of a TIFF as a scan', async () => {
  const sheets = [await makePng(40, 30, 1), await makePng(40, 30, 2)];
  const tiff = await sharp(sheets, { join: { animated: true } })
    .tiff({ compression: 'lzw' })
    .toBuffer();
  const { pages } = await readFile(tiff);
  expect(pages).toMatchObject(Array(2).fill({ visual: true, awaitsOcr: true }));
  const second = await (await imageSourceOf('tiff', tiff))(pages[1]!.images![0]!.name);
  expect(await sharp(second).removeAlpha().raw().toBuffer()).toEqual(await sharp(sheets[1]).raw().toBuffer());
});
