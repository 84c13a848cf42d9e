// Older Office formats, OpenDocument and EPUB. anydoc reads them, after the files beside this one have restated what
// it would misread without a word, such as a tracked deletion or a letter in the Symbol font.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { ConvertErrorCode, Document } from '@firecrawl/anydoc-wasm';
import { LIMITS } from '../../limits.ts';
import { sumOf } from '../../numbers.ts';
import { type Block, textOf } from '../blocks.ts';
import { withInkMarks } from '../colour-rules.ts';
import { inchesOf } from '../image.ts';
import { refuseIfTooLong } from '../length-limit.ts';
import { withNotice } from '../not-kept.ts';
import { outlineTitle } from '../outline.ts';
import { ImageList, type ImageSource } from '../page-images.ts';
import { flowingDocument } from '../parts.ts';
import { damaged, locked, tooComplex, tooManyPages, tooOld } from '../refusals.ts';
import type { AnydocFormat, ParsedDocument } from '../types.ts';
import { blocksOf } from './blocks.ts';
import { type Prepared, SLIDE_BREAK } from './prepared.ts';

async function prepare(format: AnydocFormat, bytes: Uint8Array): Promise<Prepared> {
  switch (format) {
    case 'doc':
      return (await import('./doc.ts')).prepareDoc(bytes);
    case 'rtf':
      return (await import('./rtf.ts')).prepareRtf(bytes);
    case 'odt':
    case 'odp':
      return (await import('./open-document.ts')).prepareOpenDocument(bytes);
    case 'epub':
      return (await import('./epub.ts')).prepareEpub(bytes);
    case 'ppt':
      return (await import('./ppt.ts')).preparePpt(bytes);
  }
}

const REFUSALS: Partial<Record<ConvertErrorCode, () => Error>> = {
  encrypted: locked,
  resourceLimit: tooComplex,
  unsupported: tooOld,
  malformed: damaged,
  missingPart: damaged,
};

async function convert(format: AnydocFormat, bytes: Uint8Array): Promise<Document> {
  const anydoc = await import('@firecrawl/anydoc-wasm');
  const wasm = createRequire(import.meta.url).resolve('@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm');
  anydoc.initSync({ module: readFileSync(wasm) });
  try {
    return anydoc.toDocument(bytes, format);
  } catch (error) {
    throw REFUSALS[(error as { code: ConvertErrorCode }).code]?.() ?? error;
  }
}

function deckOf(format: AnydocFormat, blocks: readonly Block[], images: ImageList): ParsedDocument {
  const slides: Block[][] = [];
  for (const block of blocks) {
    if (textOf(block) === SLIDE_BREAK) slides.push([]);
    else slides.at(-1)?.push(block);
  }
  if (slides.length > LIMITS.pages) throw tooManyPages();
  const pages = slides.map((slide) => images.pageOf(withInkMarks(slide).map(textOf).join('\n\n')));
  refuseIfTooLong(sumOf(pages, ({ text }) => text.length));
  const sections = slides.flatMap((slide, index) => {
    const title = slide.find((block) => block.kind === 'heading')?.title;
    return title ? { title: outlineTitle(title), page: index + 1, level: 1 } : [];
  });
  return { format, unit: 'slide', pages, sections, captions: [], sheets: [] };
}

export async function anydocDocument(format: AnydocFormat, file: Uint8Array): Promise<ParsedDocument> {
  const { bytes, notice, tableNotice, before = [], after = [] } = await prepare(format, file);
  const converted = await convert(format, bytes);
  const sizes = await Promise.all(converted.assets.map(({ data }) => inchesOf(data)));
  const images = new ImageList();
  const addImage = (id: number, description?: string) =>
    sizes[id] && images.add({ name: String(id), description, inches: sizes[id] });
  const blocks = blocksOf(converted, { addImage, isDeck: format === 'ppt' || format === 'odp' });
  const hasSlides = blocks.some((block) => block.kind === 'text' && block.text === SLIDE_BREAK);
  if (format === 'odp' || (format === 'ppt' && hasSlides)) return withNotice(deckOf(format, blocks, images), notice);

  const document = flowingDocument(format, [...before, ...withInkMarks(blocks), ...after], images);
  return withNotice(
    withNotice(document, tableNotice, (text) => text.includes('|---|')),
    notice,
  );
}

/** An image is named by its place among the file's assets. */
export async function anydocImages(format: AnydocFormat, file: Uint8Array): Promise<ImageSource> {
  const { assets } = await convert(format, (await prepare(format, file)).bytes);
  return async (name) => assets[Number(name)]?.data;
}
