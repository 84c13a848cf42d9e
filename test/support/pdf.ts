// PDFs for tests, written object by object. Pages are US Letter, in points from the bottom left.
import { deflateSync } from 'node:zlib';

export interface Text {
  text: string;
  x?: number;
  y?: number;
  size?: number;
  bold?: boolean;
  /** The name of another font, whose letters are as wide as Courier's. */
  font?: string;
  /** Operators that set its colour. */
  color?: string;
}

export interface PageSpec {
  texts?: Text[];
  /** Raw drawing operators. */
  drawing?: string;
  /** The same, inside a reusable group. */
  group?: string;
  /** One grey byte a pixel. The box is x, y, width and height. */
  image?: { pixels: Uint8Array; width: number; height: number; box: [number, number, number, number] };
  /** Further entries of the page's dictionary, such as `/Rotate 90`. */
  entries?: string;
  /** Dictionaries. Widgets among them become the fields of the document's form. */
  annotations?: string[];
}

export interface Bookmark {
  title: string;
  page: number;
  children?: Bookmark[];
}

export interface PdfOptions {
  bookmarks?: Bookmark[];
  /** Further entries of the catalog, such as `/PageLabels`. */
  entries?: string;
}

const stream = (data: string, entries = '') => `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;
const hex = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('hex');

/** The lines of a text, from the top of the page down. Sixty fit. */
export function linesFrom(text: string, top = 750): Text[] {
  return text.split('\n').map((line, index) => ({ text: line, y: top - 12 * index }));
}

/** Characters beyond ASCII take the codes from 128 up. They draw as something else, and read as themselves. */
function encodingOf(pages: PageSpec[]) {
  const foreign = [
    ...new Set(pages.flatMap(({ texts = [] }) => texts.flatMap(({ text }) => text.match(/[^ -~]/gu) ?? []))),
  ];
  const codeOf = (character: string) => (161 + foreign.indexOf(character)).toString(16);
  const pairs = foreign.map((character) => `<${codeOf(character)}> <${hex(character)}>`).join('\n');
  return {
    encode: (text: string) =>
      [...text].map((each) => (foreign.includes(each) ? codeOf(each) : hex(each).slice(2))).join(''),
    toUnicode:
      foreign.length > 0 &&
      `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${foreign.length} beginbfchar\n${pairs}\nendbfchar endcmap`,
  };
}

function serialize(objects: string[]): Buffer {
  let file = '%PDF-1.7\n';
  const offsets = objects.map((body, index) => {
    const offset = file.length;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
    return `${String(offset).padStart(10, '0')} 00000 n \n`;
  });
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n0000000000 65535 f \n${offsets.join('')}trailer\n<< /Size ${size} /Root 1 0 R >>`;
  return Buffer.from(`${file}${end}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}

export function buildPdf(pages: PageSpec[], { bookmarks = [], entries = '' }: PdfOptions = {}): Buffer {
  const objects = ['', ''];
  const add = (body: string) => `${objects.push(body)} 0 R`;
  const set = (reference: string, body: string) => objects.splice(Number.parseInt(reference, 10) - 1, 1, body);

  const { encode, toUnicode } = encodingOf(pages);
  const mapping = toUnicode ? `/ToUnicode ${add(stream(toUnicode))}` : '';
  const font = (name: string, widths = '') =>
    add(`<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding ${mapping} ${widths} >>`);
  const others = new Set(pages.flatMap(({ texts = [] }) => texts.flatMap(({ font }) => font ?? [])));
  const widths = `/FirstChar 0 /LastChar 255 /Widths [${'600 '.repeat(256)}]`;
  const named = [...others].map((name) => `/${name} ${font(name, widths)}`).join(' ');
  const fonts = `/Font << /Regular ${font('Helvetica')} /Bold ${font('Helvetica-Bold')} ${named} >>`;
  const show = ({ text, x = 60, y = 750, size = 10, bold, font = bold ? 'Bold' : 'Regular', color }: Text) => {
    const shown = `BT /${font} ${size} Tf ${x} ${y} Td <${encode(text)}> Tj ET`;
    return color ? `q ${color} ${shown} Q` : shown;
  };

  const fields: string[] = [];
  const kids = pages.map(({ texts = [], drawing = '', group, image, annotations = [], entries = '' }) => {
    let [content, xObjects] = [drawing, ''];
    if (group) {
      xObjects += `/Group ${add(stream(group, '/Subtype /Form /BBox [0 0 612 792]'))}`;
      content += ' /Group Do';
    }
    if (image) {
      const [x, y, width, height] = image.box;
      const format = `/Width ${image.width} /Height ${image.height} /ColorSpace /DeviceGray /BitsPerComponent 8`;
      const data = stream(
        deflateSync(image.pixels).toString('latin1'),
        `/Subtype /Image ${format} /Filter /FlateDecode`,
      );
      xObjects += ` /Image ${add(data)}`;
      content += ` q ${width} 0 0 ${height} ${x} ${y} cm /Image Do Q`;
    }
    const annots = annotations.map(add);
    fields.push(...annots.filter((_, index) => annotations[index]!.includes('/Widget')));
    const contents = add(stream([content, ...texts.map(show)].join('\n')));
    const parts = `/Resources << ${fonts} /XObject << ${xObjects} >> >> /Contents ${contents} /Annots [${annots.join(' ')}]`;
    return add(`<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${parts} ${entries} >>`);
  });

  const link = (parent: string, items: Bookmark[]): string => {
    const references = items.map(() => add(''));
    for (const [index, { title, page, children = [] }] of items.entries()) {
      const [own, next] = [references[index]!, references[index + 1]];
      const links = `/Parent ${parent} ${next ? `/Next ${next}` : ''} ${link(own, children)}`;
      set(own, `<< /Title <feff${hex(title)}> /Dest [${kids[page - 1]} /Fit] ${links} >>`);
    }
    return items.length > 0 ? `/First ${references[0]} /Last ${references.at(-1)}` : '';
  };
  const outlines = add('');
  set(outlines, `<< ${link(outlines, bookmarks)} >>`);

  const form = fields.length > 0 ? `/AcroForm << /Fields [${fields.join(' ')}] >>` : '';
  set('1 0 R', `<< /Type /Catalog /Pages 2 0 R /Outlines ${outlines} ${form} ${entries} >>`);
  set('2 0 R', `<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(' ')}] >>`);
  return serialize(objects);
}

/** A page for each text, its lines as they are: some 100 characters fit across. */
export function makePdf(pages: string[]): Buffer {
  return buildPdf(pages.map((text) => ({ texts: linesFrom(text) })));
}

/** The same pages as pictures, with no text in the file. */
export async function scan(pages: PageSpec[]): Promise<Buffer> {
  const { drawPages } = await import('../../shared/documents/pdf/render.ts');
  const numbers = pages.map((_, index) => index + 1);
  return buildPdf(
    drawPages(buildPdf(pages), numbers, 1584).map(({ pixels, width, height }) => ({
      image: {
        pixels: new Uint8Array(width * height).map((_, index) => pixels[4 * index]!),
        width,
        height,
        box: [0, 0, 612, 792],
      },
    })),
  );
}

export function makeScannedPdf(pages: string[]): Promise<Buffer> {
  return scan(pages.map((text) => ({ texts: linesFrom(text) })));
}
