import { DogearError } from '../../errors.ts';
import { aside, type Block } from '../blocks.ts';
import { createLengthMeter } from '../length-limit.ts';
import { indexById, ofType, openOfficeFile, type Part } from '../office/archive.ts';
import { loadGraphics } from '../office/graphics.ts';
import { paragraphsText } from '../office/run-text.ts';
import { ImageList } from '../page-images.ts';
import { flowingDocument } from '../parts.ts';
import type { ParsedDocument } from '../types.ts';
import { CONTENT, Content } from './content.ts';
import { withFontHeadings } from './font-headings.ts';
import { loadNotes } from './notes.ts';
import { readNumbering } from './numbering.ts';
import { readStyles } from './styles.ts';

/** Each different header or footer once. They hold letterheads and notices such as "Draft". */
async function marginBlocks(parts: readonly Part[], type: 'header' | 'footer'): Promise<Block[]> {
  const texts = new Set<string>();
  for (const part of parts) if (part.type === type) texts.add(paragraphsText(await part.root()));
  return [...texts].filter((text) => /\p{L}/u.test(text)).flatMap((text) => aside(`Page ${type}`, text));
}

export async function docxDocument(bytes: Uint8Array): Promise<ParsedDocument> {
  const main = await openOfficeFile(bytes);
  const parts = await main.related();
  if (ofType(parts, 'aFChunk')) {
    const cause = 'The file holds content in another format, which Word converts when it opens it.';
    throw new DogearError('unsupported_format', `${cause} Open it in Word and save it again as .docx.`);
  }
  const images = new ImageList();
  const body = new Content({
    styles: readStyles(await ofType(parts, 'styles')?.root()),
    numbering: readNumbering(await ofType(parts, 'numbering')?.root()),
    notes: await loadNotes(parts, createLengthMeter()),
    graphics: await loadGraphics(parts, images),
    parts: indexById(parts),
    measure: createLengthMeter(),
  });
  await main.each(CONTENT, (element) => body.add(element));
  return flowingDocument(
    'docx',
    [
      ...(await marginBlocks(parts, 'header')),
      ...withFontHeadings(body.end(), body.fonts),
      ...(await marginBlocks(parts, 'footer')),
    ],
    images,
  );
}
