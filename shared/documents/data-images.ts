// Pictures that a web page or a Markdown file holds in `data:` addresses.
import { createHash } from 'node:crypto';
import type { ImageSource } from './page-images.ts';

/** Word processors and mail programs break the address into lines. */
const DATA_IMAGE = /data:image\/(?:png|jpe?g|gif|webp|avif|tiff);base64,([\w+/=\r\n]*)/gi;

const nameOf = (base64: string) =>
  createHash('sha256').update(Buffer.from(base64, 'base64')).digest('hex').slice(0, 16);

/** The name of the image at this address, which is a hash of its bytes. Nothing, if it is not held in the file. */
export function dataImageName(address: string): string | undefined {
  const [match] = address.startsWith('data:') ? address.matchAll(DATA_IMAGE) : [];
  return match?.[1] ? nameOf(match[1]) : undefined;
}

export function dataImages(text: string): ImageSource {
  const images = new Map(Array.from(text.matchAll(DATA_IMAGE), ([, base64 = '']) => [nameOf(base64), base64]));
  return async (name) => {
    const base64 = images.get(name);
    return base64 === undefined ? undefined : Buffer.from(base64, 'base64');
  };
}
