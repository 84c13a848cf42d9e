import { estimateTokens } from '../text/tokens.ts';
import { type ModelProfile, REQUEST_LIMITS } from './profiles.ts';

/** What some content takes up in a request. The room left in one has the same shape. */
export interface Load {
  tokens: number;
  bytes: number;
  documents: number;
  pdfPages: number;
  images: number;
}

export const NO_LOAD: Load = { tokens: 0, bytes: 0, documents: 0, pdfPages: 0, images: 0 };

const combine = (a: Load, b: Load, sign: 1 | -1): Load => ({
  tokens: a.tokens + sign * b.tokens,
  bytes: a.bytes + sign * b.bytes,
  documents: a.documents + sign * b.documents,
  pdfPages: a.pdfPages + sign * b.pdfPages,
  images: a.images + sign * b.images,
});

export const totalLoad = (loads: readonly Load[]): Load => loads.reduce((sum, load) => combine(sum, load, 1), NO_LOAD);
export const roomAfter = (room: Load, load: Load): Load => combine(room, load, -1);

/** A load fits where there is room for each thing that it needs. */
export const fits = (load: Load, room: Load): boolean =>
  (Object.keys(NO_LOAD) as (keyof Load)[]).every((key) => load[key] === 0 || load[key] <= room[key]);

/** The room in an empty request that may fill `tokens` of the window. */
export function emptyRoom(profile: ModelProfile, tokens: number): Load {
  const { bytes, documents, pdfPages, images } = REQUEST_LIMITS;
  return profile.sees ? { tokens, bytes, documents, pdfPages, images } : { ...NO_LOAD, tokens, bytes };
}

/** The size of a text, as it is stored: the same for every model. */
export interface TextSize {
  tokens: number;
  bytes: number;
}

export const sizeOfText = (text: string): TextSize => ({
  tokens: estimateTokens(text),
  bytes: Buffer.byteLength(text),
});

export function textLoad(text: string | TextSize, profile: ModelProfile): Load {
  const { tokens, bytes } = typeof text === 'string' ? sizeOfText(text) : text;
  return { ...NO_LOAD, tokens: Math.ceil(tokens * profile.textRate), bytes };
}

export function pictureLoad(picture: { width: number; height: number; bytes: number }, profile: ModelProfile): Load {
  const tokens = Math.min(profile.pictureTokens, Math.ceil((picture.width * picture.height) / 750));
  return { ...NO_LOAD, tokens, bytes: picture.bytes, images: 1 };
}

/** A native PDF is billed for its text and a picture of every page, and Bedrock counts it among the images too. */
export function pdfLoad(pdf: { pages: number; textTokens: number; bytes: number }, profile: ModelProfile): Load {
  const tokens = Math.ceil(pdf.textTokens * profile.textRate) + pdf.pages * profile.pictureTokens;
  return { tokens, bytes: pdf.bytes, documents: 1, pdfPages: pdf.pages, images: 1 };
}
