import sharp from 'sharp';
import type { Respond } from '../../local/bedrock/reply.ts';

const NAMES: Record<string, string> = {
  '100': 'red',
  '010': 'green',
  '001': 'blue',
  '110': 'yellow',
  '000': 'black',
  '101': 'purple',
};

/** Adds sight to a model, as far as the doctor tests it. It also paces replies, as a real model does. */
export const withSight =
  (respond: Respond): Respond =>
  async (request, modelId) => {
    const content = request.messages?.at(-1)?.content ?? [];
    const isAsked = content.some(({ text }) => text?.includes('three stripes'));
    const bytes = isAsked && content.find(({ image }) => image)?.image?.source?.bytes;
    if (!bytes) return { ...(await respond(request, modelId)), deltaLength: 1000, deltaMs: 60 };
    const pixels = await sharp(Buffer.from(bytes as any, 'base64'))
      .removeAlpha()
      .resize(3, 1, { fit: 'fill', kernel: 'nearest' })
      .raw()
      .toBuffer();
    const bits = [...pixels].map((value) => Number(value > 127)).join('');
    return {
      text: bits
        .match(/.../g)!
        .map((colour) => NAMES[colour])
        .join(', '),
    };
  };
