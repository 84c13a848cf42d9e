import { LRUCache } from 'lru-cache';
import type { Parsers } from '../../shared/documents/types.ts';
import { DogearError } from '../../shared/errors.ts';
import { sumOf } from '../../shared/numbers.ts';
import { estimateTokens } from '../../shared/text/tokens.ts';
import { type Block, blocksOf, fingerprint, leavesOf, type Prompt } from './prompt.ts';
import { ModelRefusal } from './refusal.ts';

interface PdfFacts {
  pages: number;
  textTokens: number;
}

interface ImageFacts {
  format: string;
  width: number;
  height: number;
}

/** What is inside a request's PDFs and images, by their block. */
export interface Media {
  pdfs: Map<Block, PdfFacts>;
  images: Map<Block, ImageFacts>;
}

const NO_BYTES = new Uint8Array();

export const bytesOf = ({ document, image }: Block): Uint8Array => (document ?? image)?.source?.bytes ?? NO_BYTES;

/** Opens every PDF and image, as the model would. A conversation resends its PDFs, so their facts are kept. */
export function createMediaReader(parsers: Pick<Parsers, 'parse'>): (prompt: Prompt) => Promise<Media> {
  const known = new LRUCache<string, PdfFacts, Uint8Array>({
    max: 1000,
    fetchMethod: (_key, _stale, { context }) => openPdf(context, parsers),
  });
  return async (prompt) => {
    const media: Media = { pdfs: new Map(), images: new Map() };
    for (const block of leavesOf(blocksOf(prompt))) {
      const bytes = bytesOf(block);
      if (block.image) media.images.set(block, await openImage(bytes));
      if (block.document?.format === 'pdf' && !block.document.source?.s3Location) {
        media.pdfs.set(block, await known.forceFetch(fingerprint(bytes), { context: bytes }));
      }
    }
    return media;
  };
}

async function openPdf(bytes: Uint8Array, parsers: Pick<Parsers, 'parse'>): Promise<PdfFacts> {
  const locked = new ModelRefusal('The PDF specified is password protected.');
  const invalid = new ModelRefusal('The PDF specified was not valid.');
  const { document } = await parsers.parse(bytes, 'document.pdf').catch((error) => {
    if (!(error instanceof DogearError)) throw error;
    throw error.code === 'password_protected' ? locked : invalid;
  });
  if (document.encrypted) throw locked;
  if (document.format !== 'pdf') throw invalid;
  return { pages: document.pages.length, textTokens: sumOf(document.pages, ({ text }) => estimateTokens(text)) };
}

async function openImage(bytes: Uint8Array): Promise<ImageFacts> {
  const { default: sharp } = await import('sharp');
  try {
    return await sharp(bytes).metadata();
  } catch {
    throw new ModelRefusal('Could not process image');
  }
}
