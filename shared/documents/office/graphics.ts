// What pictures, charts, diagrams and embedded objects say in a document's text.
import { aside, type Block, paragraph } from '../blocks.ts';
import { linkNote } from '../marks.ts';
import { attribute, childAt, type Element, findAll } from '../markup-tree.ts';
import type { ImageInFile, ImageList } from '../page-images.ts';
import { addressOf, indexById, type Part } from './archive.ts';
import { EMU_PER_INCH, hasArrowhead } from './drawing.ts';
import { wordsInMetafile } from './metafile.ts';
import { isTrue } from './run-text.ts';

/** What a picture, a chart, a diagram or an object says in words. `inches` is its size, where the caller knows better. */
export type Graphics = (element: Element, inches?: ImageInFile['inches']) => Block[];

export interface GraphicsOptions {
  /** The content of the embedded files that could be read, by their ids. */
  embedded?: ReadonlyMap<string, Block[]>;
  isDecoration?: (image: ImageInFile) => boolean;
}

/** Windows' own formats, which no library here draws. */
const UNDRAWABLE = /\.(emf|wmf|emz|wmz|bmp|wdp|pict?)$/;
const UNITS_PER_INCH: Record<string, number> = { pt: 72, in: 1, px: 96, cm: 2.54, mm: 25.4 };

/** The descendants that are not in a text box, which is read by itself. */
const findOwn = (element: Element, ...names: string[]) =>
  findAll(element, 'txbxContent', ...names).filter(({ name }) => name !== 'txbxContent');

function inchesOf(element: Element): ImageInFile['inches'] {
  const extent = findOwn(element, 'extent', 'ext').find(({ attributes }) => Number(attributes.cx) > 0)?.attributes;
  if (extent) return { width: Number(extent.cx) / EMU_PER_INCH, height: Number(extent.cy) / EMU_PER_INCH };
  // Word's older drawings have their size in a style.
  const style = findOwn(element, 'shape')[0]?.attributes.style ?? '';
  const [width, height] = ['width', 'height'].map((side) => {
    const [, amount, unit = ''] = new RegExp(`(?:^|;)\\s*${side}:([\\d.]+)(\\w+)`).exec(style) ?? [];
    return Number(amount) / (UNITS_PER_INCH[unit] ?? Number.NaN);
  });
  return width && height ? { width, height } : undefined;
}

/** The file has the edges in thousandths of a percent. A negative one only adds a margin. */
function cropOf(fill: Element): number[] | undefined {
  const edges = childAt(fill, 'srcRect')?.attributes ?? {};
  const shareOf = (edge = '0') => Math.max(0, Number.parseFloat(edge) / (edge.endsWith('%') ? 100 : 100_000) || 0);
  const [left = 0, top = 0, right = 0, bottom = 0] = [edges.l, edges.t, edges.r, edges.b].map(shareOf);
  return left + top + right + bottom > 0 && left + right < 1 && top + bottom < 1
    ? [left, top, right, bottom]
    : undefined;
}

/** People turn a scan that lies on its side. A slight tilt is design. */
function turnOf(element: Element): number | undefined {
  const quarters = Math.round(Number(findOwn(element, 'xfrm')[0]?.attributes.rot) / (90 * 60_000));
  return 90 * (quarters & 3) || undefined;
}

/** Reads the charts and diagrams among these parts, each of which is then given once. */
export async function loadGraphics(
  parts: readonly Part[],
  images: ImageList,
  { embedded = new Map(), isDecoration }: GraphicsOptions = {},
): Promise<Graphics> {
  const byId = indexById(parts);
  const unshown = new Map<string | undefined, Block[]>(embedded);
  const wordsIn = new Map<string | undefined, string>();
  for (const part of parts) {
    const metafile = part.path?.endsWith('.emf') && !wordsIn.has(part.path) && (await part.bytes());
    if (metafile) wordsIn.set(part.path, wordsInMetafile(metafile));
    if (!['chart', 'chartEx', 'diagramData'].includes(part.type)) continue;
    // Charts need the number formats, which most documents can do without.
    const { chartBlocks, diagramBlocks } = await import('./charts.ts');
    unshown.set(part.id, (part.type === 'diagramData' ? diagramBlocks : chartBlocks)(await part.root()));
  }

  function imageBlocks(element: Element, inches: ImageInFile['inches']): Block[] {
    const [properties] = findOwn(element, 'docPr', 'cNvPr', 'shape');
    const description = properties?.attributes.descr || properties?.attributes.alt || properties?.attributes.title;
    const isMarkedDecoration = findAll(properties, 'decorative').some(({ attributes }) => isTrue(attributes.val));
    return findOwn(element, 'blipFill', 'imagedata').flatMap((fill) => {
      const id = attribute(childAt(fill, 'blip'), 'embed') ?? attribute(fill, 'id');
      // Some programs write an empty one into every shape.
      if (fill.name === 'imagedata' && !id && !fill.attributes.src) return [];
      const name = byId.get(id)?.path;
      if (!name || UNDRAWABLE.test(name)) {
        const label = 'Image that cannot be shown';
        const words = wordsIn.get(name);
        return [
          ...(description?.trim() ? aside(label, description) : [paragraph(`[${label}]`)]),
          ...(words ? [paragraph(`[Its words, without their layout]\n${words}`)] : []),
        ];
      }
      const image = {
        name,
        description,
        crop: cropOf(fill),
        turn: turnOf(element),
        inches: inches ?? inchesOf(element),
      };
      return paragraph(images.add({ ...image, isDecoration: isMarkedDecoration || isDecoration?.(image) }));
    });
  }

  return (element, inches) => {
    const references = findOwn(element, 'chart', 'relIds', 'OLEObject', 'oleObj');
    const ids = references.map((to) => attribute(to, 'dm') ?? attribute(to, 'id'));
    const content = ids.flatMap((id) => unshown.get(id) ?? []);
    for (const id of ids) unshown.delete(id);
    if (content.length > 0) return content;

    const objects = references.flatMap(({ attributes }) => attributes.ProgID ?? attributes.progId ?? []);
    const blocks = imageBlocks(element, inches);
    const link = childAt(findOwn(element, 'docPr', 'cNvPr')[0], 'hlinkClick');
    return [
      ...objects.flatMap((program) => aside('Embedded object that was not read', program)),
      ...findOwn(element, 'videoFile', 'audioFile').map(({ name }) =>
        paragraph(name === 'videoFile' ? '[Video]' : '[Audio]'),
      ),
      ...blocks,
      ...findOwn(element, 'textpath').flatMap(({ attributes }) =>
        attributes.string ? paragraph(attributes.string) : [],
      ),
      // In Word's running text an arrow has no place on a page that would tell what it joins.
      ...(element.name === 'drawing' && findOwn(element, 'wsp').some(hasArrowhead) ? [paragraph('[Arrow]')] : []),
      ...(blocks.length > 0 ? linkNote('image', addressOf(byId.get(attribute(link, 'id')))) : []),
    ];
  };
}
