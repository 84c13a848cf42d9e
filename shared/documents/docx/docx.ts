import { DogearError } from '../../errors.ts';
import { aside, type Block } from '../blocks.ts';
import { withInkMarks } from '../colour-rules.ts';
import { createLengthMeter } from '../length-limit.ts';
import { findAll } from '../markup-tree.ts';
import { indexById, ofType, openOfficeFile, type Part } from '../office/archive.ts';
import { readEmbedded } from '../office/embedded.ts';
import { loadGraphics } from '../office/graphics.ts';
import { paragraphsText } from '../office/run-text.ts';
import { readTheme } from '../office/theme.ts';
import { ImageList } from '../page-images.ts';
import { flowingDocument } from '../parts.ts';
import type { ParsedDocument } from '../types.ts';
import { blocksIn, CONTENT, Content, type Resources } from './content.ts';
import { withFontHeadings } from './font-headings.ts';
import { loadNotes } from './notes.ts';
import { readNumbering } from './numbering.ts';
import { OpenPassages } from './paragraph-reader.ts';
import { readStyles } from './styles.ts';

/** Each different header or footer once. They hold letterheads, and notices and watermarks such as "Draft". */
async function marginBlocks(parts: readonly Part[], type: 'header' | 'footer'): Promise<Block[]> {
  const texts = new Set<string>();
  const watermarks = new Set<string>();
  for (const part of parts.filter((part) => part.type === type)) {
    const root = await part.root();
    texts.add(paragraphsText(root));
    for (const { attributes } of findAll(root, 'textpath')) watermarks.add(attributes.string ?? '');
  }
  return [
    ...[...texts].filter((text) => /\p{L}/u.test(text)).flatMap((text) => aside(`Page ${type}`, text)),
    ...[...watermarks].flatMap((text) => aside('Watermark', text)),
  ];
}

export async function docxDocument(bytes: Uint8Array): Promise<ParsedDocument> {
  const main = await openOfficeFile(bytes);
  const parts = await main.related();
  if (ofType(parts, 'aFChunk')) {
    const cause = 'The file holds content in another format, which Word converts when it opens it.';
    throw new DogearError('unsupported_format', `${cause} Open it in Word and save it again as .docx.`);
  }
  const images = new ImageList();
  const styles = readStyles(await ofType(parts, 'styles')?.root());
  const lists = await ofType(parts, 'numbering')?.root();
  const theme = await readTheme(parts);
  const resourcesOf = async (related: readonly Part[]): Promise<Resources> => ({
    styles,
    theme,
    numbering: readNumbering(lists),
    notes: () => undefined,
    graphics: await loadGraphics(related, images, { embedded: await readEmbedded(related) }),
    parts: indexById(related),
    passages: new OpenPassages(),
    measure: createLengthMeter(),
  });
  const notes = await loadNotes(parts, async (part) => {
    const resources = await resourcesOf(await part.related());
    return (note) => blocksIn(note, resources);
  });
  const body = new Content({ ...(await resourcesOf(parts)), notes });
  await main.each(CONTENT, (element) => body.add(element));
  const blocks = [
    ...(await marginBlocks(parts, 'header')),
    ...withInkMarks(withFontHeadings(body.end(), body.fonts)),
    ...(await marginBlocks(parts, 'footer')),
  ];
  return flowingDocument('docx', blocks, images);
}
