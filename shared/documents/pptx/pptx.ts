import { LIMITS } from '../../limits.ts';
import { aside, type Block, paragraph, textOf } from '../blocks.ts';
import { groupBy } from '../collections.ts';
import { createLengthMeter } from '../length-limit.ts';
import { comment, hiddenMark, quoted } from '../marks.ts';
import { attribute, childAt, childrenOf, type Element, findAll, rawText } from '../markup-tree.ts';
import { indexById, ofType, openOfficeFile, type Part } from '../office/archive.ts';
import type { Box } from '../office/boxes.ts';
import { EMU_PER_INCH } from '../office/drawing.ts';
import { readEmbedded } from '../office/embedded.ts';
import { loadGraphics } from '../office/graphics.ts';
import { paragraphsText, spansOf } from '../office/run-text.ts';
import { outlineTitle } from '../outline.ts';
import { type ImageInFile, ImageList } from '../page-images.ts';
import { damaged, tooManyPages } from '../refusals.ts';
import { plainText } from '../spans.ts';
import type { ParsedDocument } from '../types.ts';
import { linkBlocks, slideBlocks } from './shapes.ts';
import { createTemplates, roleOf } from './template.ts';

type Authors = ReadonlyMap<string | undefined, string | undefined>;

/** What all the slides of a deck share. */
interface Deck {
  authors: Authors;
  images: ImageList;
  area?: Box;
  templateOf: ReturnType<typeof createTemplates>;
  /** The templates' texts that have been given. Each is given once. */
  given: Set<string>;
  isLogo(image: ImageInFile): boolean;
}

const LONGEST_IMPLIED_TITLE = 100;
/** An image on this many slides is decoration if it is a background, which has no size, or is no larger than a logo. */
const LOGO = { slides: 3, inches: 2.5 };

async function authorsOf(parts: readonly Part[]): Promise<Authors> {
  const lists = [await ofType(parts, 'commentAuthors')?.root(), await ofType(parts, 'authors')?.root()];
  return new Map(lists.flatMap((list) => childrenOf(list)).map(({ attributes }) => [attributes.id, attributes.name]));
}

/** The words that a threaded comment is attached to: those of a shape, or some of them. */
function passageOf(thread: Element, slide: Element): string | undefined {
  const id = findAll(thread, 'spMk')[0]?.attributes.id;
  const shape = id && findAll(slide, 'sp').find((one) => childAt(one, 'nvSpPr', 'cNvPr')?.attributes.id === id);
  if (!shape) return undefined;
  const whole = findAll(shape, 'p')
    .map((line) => plainText(spansOf(line)))
    .join('\n');
  const { cp = 0, len = whole.length } = findAll(thread, 'txMk')[0]?.attributes ?? {};
  const passage = whole.slice(Number(cp), Number(cp) + Number(len));
  return passage.trim() && quoted(passage);
}

/** Comments in the old form, and in the threaded one with their replies. */
function commentBlocks(list: Element | undefined, slide: Element, authors: Authors): Block[] {
  return findAll(list, 'cm').flatMap((thread) =>
    [thread, ...findAll(thread, 'reply')].flatMap((entry) => {
      const text = rawText(childAt(entry, 'text')) || paragraphsText(childAt(entry, 'txBody'));
      const state = entry.attributes.status === 'resolved' ? ' (resolved)' : '';
      return comment(authors.get(entry.attributes.authorId), text + state, passageOf(entry, slide));
    }),
  );
}

async function readSlide(part: Part, related: readonly Part[], deck: Deck): Promise<Block[]> {
  const slide = await part.root();
  if (!slide) throw damaged();
  const template = await deck.templateOf(related);
  const embedded = await readEmbedded(related);
  const graphics = await loadGraphics(related, deck.images, { embedded, isDecoration: deck.isLogo });
  const printed = [...new Set(template?.texts)].filter((text) => !deck.given.has(text));
  for (const text of printed) deck.given.add(text);
  const notes = findAll(await ofType(related, 'notesSlide')?.root(), 'sp').filter(
    (shape) => (roleOf(shape) ?? 'body') === 'body',
  );
  return [
    ...(/^(?:0|false)$/.test(slide.attributes.show ?? '') ? [paragraph(hiddenMark('slide'))] : []),
    ...slideBlocks(slide, graphics, template, deck.area),
    ...linkBlocks(slide, indexById(related)),
    ...aside('On every slide of this layout', printed.join('; ')),
    ...aside('Speaker notes', notes.map(paragraphsText).join(' ')),
    ...commentBlocks(await ofType(related, 'comments')?.root(), slide, deck.authors),
  ];
}

function slideArea(presentation: Element | undefined): Box | undefined {
  const size = childAt(presentation, 'sldSz')?.attributes;
  return size && { left: 0, top: 0, right: Number(size.cx) / EMU_PER_INCH, bottom: Number(size.cy) / EMU_PER_INCH };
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
  const presentation = await main.root();
  const order = childrenOf(childAt(presentation, 'sldIdLst'), 'sldId');
  if (order.length > LIMITS.pages) throw tooManyPages();
  const parts = await main.related();
  const byId = indexById(parts);
  const slides = [];
  for (const entry of order) {
    const part = byId.get(attribute(entry, 'id'));
    if (!part) throw damaged();
    slides.push({ part, related: await part.related() });
  }
  const uses = groupBy(
    slides.flatMap(({ related }) => related),
    ({ path }) => path,
  );
  const deck: Deck = {
    authors: await authorsOf(parts),
    images: new ImageList(),
    area: slideArea(presentation),
    templateOf: createTemplates(),
    given: new Set(),
    isLogo: ({ name, inches }) =>
      (uses.get(name)?.length ?? 0) >= LOGO.slides && (!inches || inches.width * inches.height < LOGO.inches ** 2),
  };
  const measure = createLengthMeter();

  const document: ParsedDocument = { format: 'pptx', unit: 'slide', pages: [], sections: [], captions: [], sheets: [] };
  const { pages, sections, captions } = document;
  for (const { part, related } of slides) {
    const blocks = await readSlide(part, related, deck);
    const text = blocks.map(textOf).join('\n\n');
    measure(text.length);
    const page = pages.push(deck.images.pageOf(text));
    const title = titleOf(blocks);
    // A title that goes on over several slides is one section.
    if (title && title !== sections.at(-1)?.title) sections.push({ title, page, level: 1 });
    for (const block of blocks) if (block.kind === 'caption') captions.push({ title: outlineTitle(block.text), page });
  }
  return document;
}
