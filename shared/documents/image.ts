import type { Sharp } from 'sharp';
import { LIMITS } from '../limits.ts';
import { tooManyPixels } from './refusals.ts';
import type { ImageUploadFormat, ParsedFile, Picture } from './types.ts';

/** The model scales anything larger down to this. */
export const LONGEST_SIDE = 1568;
/** Well under Bedrock's 3.75 MB, since every live image is sent again with each call. */
const LARGEST_PNG = 1e6;
const PIXELS_PER_INCH = 96;

export async function encodePicture(image: Sharp, isPhoto: boolean): Promise<Picture> {
  const encodeAs = async (target: 'png' | 'jpeg'): Promise<Picture> => {
    const encoder = target === 'png' ? image.clone().png() : image.clone().jpeg({ quality: 85 });
    const { data, info } = await encoder.toBuffer({ resolveWithObject: true });
    return { format: target, bytes: data, width: info.width, height: info.height };
  };
  // PNG keeps the small print of a screenshot sharp, and is too heavy for a photograph.
  const lossless = isPhoto ? undefined : await encodeAs('png');
  return lossless && lossless.bytes.length <= LARGEST_PNG ? lossless : encodeAs('jpeg');
}

// A bundle hoists static imports, which would make every parser process load sharp at its start.
const loadSharp = async () => (await import('sharp')).default;

/** sharp reads a HEIC's size, but is built without its codec. */
async function openHeic(bytes: Uint8Array): Promise<Sharp> {
  const { default: decode } = await import('heic-decode');
  const { data, width, height } = await decode({ buffer: bytes });
  return (await loadSharp())(data, { raw: { width, height, channels: 4 } });
}

export async function pictureOf(bytes: Uint8Array, format: ImageUploadFormat): Promise<Picture> {
  const sharp = await loadSharp();
  // A phone's HEIC is made of more tiles than sharp allows by default.
  const { width, height } = await sharp(bytes, { limitInputPixels: false, unlimited: format === 'heic' }).metadata();
  if (width * height > LIMITS.pixels) throw tooManyPixels();

  // Cameras write files that draw warnings and yet show well. Encoding anew also drops metadata, such as a location.
  const upright = (format === 'heic' ? await openHeic(bytes) : sharp(bytes, { failOn: 'error' }).autoOrient())
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' });
  return encodePicture(upright, format === 'jpeg' || format === 'heic');
}

/** An image's size on a screen, which tells an icon from a picture. Nothing if it is no image that can be drawn. */
export async function inchesOf(bytes: Uint8Array): Promise<{ width: number; height: number } | undefined> {
  const sharp = await loadSharp();
  try {
    const { width, height } = await sharp(bytes).metadata();
    return { width: width / PIXELS_PER_INCH, height: height / PIXELS_PER_INCH };
  } catch {
    return undefined;
  }
}

export async function parseImage(bytes: Uint8Array, format: ImageUploadFormat): Promise<ParsedFile> {
  return {
    document: { format, unit: 'page', pages: [{ text: '', visual: true }], sections: [], captions: [], sheets: [] },
    picture: await pictureOf(bytes, format),
  };
}
