import type { Sharp } from 'sharp';
import { LIMITS } from '../limits.ts';
import { tooManyPixels } from './refusals.ts';
import type { ImageFormat, ParsedFile, Picture } from './types.ts';

/** The model scales anything larger down to this. */
export const LONGEST_SIDE = 1568;
/** Well under Bedrock's 3.75 MB, since every live image is sent again with each call. */
const LARGEST_PNG = 1e6;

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

async function pictureOf(bytes: Uint8Array, format: ImageFormat): Promise<Picture> {
  // A bundle hoists static imports, which would make every parser process load sharp at its start.
  const { default: sharp } = await import('sharp');
  const { width, height } = await sharp(bytes, { limitInputPixels: false }).metadata();
  if (width * height > LIMITS.pixels) throw tooManyPixels();

  // Cameras write files that draw warnings and yet show well. Encoding anew also drops metadata, such as a location.
  const upright = sharp(bytes, { failOn: 'error' })
    .autoOrient()
    .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' });
  return encodePicture(upright, format === 'jpeg');
}

export async function parseImage(bytes: Uint8Array, format: ImageFormat): Promise<ParsedFile> {
  return {
    document: { format, unit: 'page', pages: [{ text: '', visual: true }], sections: [], captions: [], sheets: [] },
    picture: await pictureOf(bytes, format),
  };
}
