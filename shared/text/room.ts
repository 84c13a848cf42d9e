import { estimateTokens } from './tokens.ts';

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

/** How a model counts what it is given. */
export interface TokenRates {
  /** The model's own count of a text, over `estimateTokens`. */
  textRate: number;
  /** The most that a picture costs, which is also the cost of a native PDF page beside its text. */
  pictureTokens: number;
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

export function textLoad(text: string | TextSize, rates: TokenRates): Load {
  const { tokens, bytes } = typeof text === 'string' ? sizeOfText(text) : text;
  return { ...NO_LOAD, tokens: Math.ceil(tokens * rates.textRate), bytes };
}

export function pictureLoad(picture: { width: number; height: number; bytes: number }, rates: TokenRates): Load {
  const tokens = Math.min(rates.pictureTokens, Math.ceil((picture.width * picture.height) / 750));
  return { ...NO_LOAD, tokens, bytes: picture.bytes, images: 1 };
}

/** A native PDF is billed for its text and a picture of every page, and Bedrock counts it among the images too. */
export function pdfLoad(pdf: { pages: number; textTokens: number; bytes: number }, rates: TokenRates): Load {
  const tokens = Math.ceil(pdf.textTokens * rates.textRate) + pdf.pages * rates.pictureTokens;
  return { tokens, bytes: pdf.bytes, documents: 1, pdfPages: pdf.pages, images: 1 };
}
