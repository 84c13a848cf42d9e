import { LIMITS } from '../../limits.ts';
import { aside, type Block, paragraph, textOf } from '../blocks.ts';
import { createLengthMeter } from '../length-limit.ts';
import { comment } from '../marks.ts';
import { attribute, childAt, childrenOf, type Element, findAll, rawText } from '../markup-tree.ts';
import { indexById, ofType, openOfficeFile, type Part } from '../office/archive.ts';
import { linkBlocks, loadGraphics } from '../office/graphics.ts';
import { paragraphsText, runText } from '../office/run-text.ts';
import { outlineTitle } from '../outline.ts';
import { ImageList } from '../page-images.ts';
import { damaged, tooManyPages } from '../refusals.ts';
import type { ParsedDocument } from '../types.ts';
import { roleOf, slideBlocks } from './shapes.ts';

type Authors = ReadonlyMap<string | undefined, string | undefined>;

const LONGEST_IMPLIED_TITLE = 100;

async function authorsOf(parts: readonly Part[]): Promise<Authors> {
  const lists = [await ofType(parts, 'commentAuthors')?.root(), await ofType(parts, 'authors')?.root()];
  return new Map(lists.flatMap((list) => childrenOf(list)).map(({ attributes }) => [attributes.id, attributes.name]));
}

/** Comments in the old form, and in the threaded one with their replies. */
function commentBlocks(list: Element | undefined, authors: Authors): Block[] {
  return findAll(list, 'cm')
    .flatMap((thread) => [thread, ...findAll(thread, 'reply')])
    .flatMap((entry) => {
      const text = rawText(childAt(entry, 'text')) || paragraphsText(childAt(entry, 'txBody'));
      return comment(authors.get(entry.attributes.authorId), text);
    });
}

async function readSlide(part: Part | undefined, authors: Authors, images: ImageList): Promise<Block[]> {
  const slide = await part?.root();
  if (!part || !slide) throw damaged();
  const related = await part.related();
  const byId = indexById(related);
  const linkOf = (run: Element) => byId.get(attribute(childAt(run, 'rPr', 'hlinkClick'), 'id'));
  const notes = findAll(await ofType(related, 'notesSlide')?.root(), 'sp').filter(
    (shape) => (roleOf(shape) ?? 'body') === 'body',
  );
  return [
    ...slideBlocks(slide, await loadGraphics(related, images)),
    ...findAll(slide, 'r').flatMap((run) => linkBlocks(runText(run), linkOf(run))),
    ...aside('Speaker notes', notes.map(paragraphsText).join(' ')),
    ...commentBlocks(await ofType(related, 'comments')?.root(), authors),
    ...(/^(?:0|false)$/.test(slide.attributes.show ?? '') ? [paragraph('[Hidden slide]')] : []),
  ];
}

/** The title or, on a slide made of free text boxes, its first line if that is short. */
function titleOf(blocks: readonly Block[]): string | undefined {
  const first = blocks.find((block) => block.kind !== 'table' && !block.text.startsWith('['));
  if (first?.kind === 'heading') return outlineTitle(first.title);
  const [line = ''] = first ? textOf(first).split('\n', 1) : [];
  return line.length <= LONGEST_IMPLIED_TITLE && /\p{L}/u.test(line) ? line.replace(/^\s*- /, '') : undefined;
}

/** A page for each slide, in the order of the show, which need not be that of their files. */
export async function pptxDocument(bytes: Uint8Array): Promise<ParsedDocument> {
  const main = await openOfficeFile(bytes);
  const order = childrenOf(childAt(await main.root(), 'sldIdLst'), 'sldId');
  if (order.length > LIMITS.pages) throw tooManyPages();
  const parts = await main.related();
  const byId = indexById(parts);
  const authors = await authorsOf(parts);
  const images = new ImageList();
  const measure = createLengthMeter();

  const deck: ParsedDocument = { format: 'pptx', unit: 'slide', pages: [], sections: [], captions: [], sheets: [] };
  for (const entry of order) {
    const blocks = await readSlide(byId.get(attribute(entry, 'id')), authors, images);
    const text = blocks.map(textOf).join('\n\n');
    measure(text.length);
    const page = deck.pages.push(images.pageOf(text));
    const title = titleOf(blocks);
    // A title that goes on over several slides is one section.
    if (title && title !== deck.sections.at(-1)?.title) deck.sections.push({ title, page, level: 1 });
    for (const block of blocks)
      if (block.kind === 'caption') deck.captions.push({ title: outlineTitle(block.text), page });
  }
  return deck;
}
