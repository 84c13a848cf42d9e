import sharp, { type Sharp } from 'sharp';

/** Seeded noise, which no format can compress: the heaviest picture of its size. */
export function noise(width: number, height: number, seed = 1): Sharp {
  const pixels = Buffer.alloc(width * height * 3);
  let state = seed;
  for (let index = 0; index < pixels.length; index++) {
    state = (state * 48271) % 2147483647;
    pixels[index] = state >> 8;
  }
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

/** One colour, different for each seed. */
export function flat(width: number, height: number, seed = 1): Sharp {
  const background = { r: (seed * 67) % 256, g: (seed * 131) % 255, b: (seed * 29) % 253 };
  return sharp({ create: { width, height, channels: 3, background }, limitInputPixels: false });
}

export const makePng = (width = 64, height = 48, seed = 1): Promise<Buffer> =>
  flat(width, height, seed).png().toBuffer();

/** As heavy as a photograph. `orientation` is the EXIF tag: 6 is a camera held upright. */
export const makeJpeg = (width = 64, height = 48, orientation = 1): Promise<Buffer> =>
  noise(width, height).jpeg().withMetadata({ orientation }).toBuffer();
