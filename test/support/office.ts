// Word, PowerPoint and Excel files of any size, written in code.
import { strToU8, zipSync } from 'fflate';

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const NAMESPACES = Object.entries({
  w: `${SCHEMAS}/wordprocessingml/2006/main`,
  p: `${SCHEMAS}/presentationml/2006/main`,
  a: `${SCHEMAS}/drawingml/2006/main`,
  c: `${SCHEMAS}/drawingml/2006/chart`,
  m: `${SCHEMAS}/officeDocument/2006/math`,
  mc: `${SCHEMAS}/markup-compatibility/2006`,
  r: OFFICE,
})
  .map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`)
  .join(' ');

/** A part that another refers to by `id`. Without `xml` or `bytes` it is a link to `path`. */
export interface RelatedPart {
  id?: string;
  type: string;
  path: string;
  xml?: string;
  bytes?: Uint8Array;
  related?: RelatedPart[];
}

export const escapeXml = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;');

export const rootElement = (name: string, inner: string, attributes = '') =>
  `<?xml version="1.0" encoding="UTF-8"?><${name} ${NAMESPACES} ${attributes}>${inner}</${name}>`;

function makePackage(kind: string, main: Omit<RelatedPart, 'type'>, vocabulary = OFFICE): Buffer {
  const contentType = `application/vnd.openxmlformats-officedocument.${kind}.main+xml`;
  const types = `<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/${main.path}" ContentType="${contentType}"/>`;
  const files: Record<string, Uint8Array> = {
    '[Content_Types].xml': strToU8(`<Types xmlns="${SCHEMAS}/package/2006/content-types">${types}</Types>`),
  };
  const add = (from: string, parts: RelatedPart[]) => {
    const relationships = parts.map(({ id, type, path, xml, bytes }, index) => {
      const target = xml === undefined && !bytes ? `"${escapeXml(path)}" TargetMode="External"` : `"/${path}"`;
      return `<Relationship Id="${id ?? `auto${index}`}" Type="${vocabulary}/${type}" Target=${target}/>`;
    });
    files[from.replace(/[^/]*$/, '_rels/$&.rels')] = strToU8(
      `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${relationships.join('')}</Relationships>`,
    );
    for (const { path, xml, bytes, related } of parts) {
      if (xml !== undefined) files[path] = strToU8(xml);
      if (bytes) files[path] = bytes;
      if (related) add(path, related);
    }
  };
  add('', [{ type: 'officeDocument', ...main }]);
  return Buffer.from(zipSync(files, { level: 1, mem: 2, mtime: '2020-01-01' }));
}

export const wordRun = (text: string, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${escapeXml(text)}</w:t></w:r>`;

export const wordParagraph = (runs: string, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;

/** A paragraph, a heading, a table, or WordprocessingML as it is. */
export type DocxBlock = string | { heading: string; level?: number } | { table: string[][] } | { xml: string };

function docxXml(block: DocxBlock): string {
  if (typeof block === 'string') return wordParagraph(wordRun(block));
  if ('xml' in block) return block.xml;
  if ('heading' in block)
    return wordParagraph(wordRun(block.heading), `<w:pStyle w:val="Heading${block.level ?? 1}"/>`);
  const rows = block.table.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${docxXml(cell)}</w:tc>`).join('')}</w:tr>`);
  return `<w:tbl>${rows.join('')}</w:tbl><w:p/>`;
}

export const wordPart = (type: string, inner: string, root = type): RelatedPart => ({
  type,
  path: `word/${type}.xml`,
  xml: rootElement(`w:${root}`, inner),
});

export function makeDocx(blocks: DocxBlock[], related: RelatedPart[] = [], vocabulary = OFFICE): Buffer {
  const xml = rootElement('w:document', `<w:body>${blocks.map(docxXml).join('')}</w:body>`);
  return makePackage('wordprocessingml.document', { path: 'word/document.xml', xml, related }, vocabulary);
}

export interface Slide {
  title?: string;
  bullets?: string[];
  table?: string[][];
  notes?: string;
  hidden?: boolean;
  /** The id of an `imagePart`. */
  background?: string;
  /** More shapes, as PresentationML. */
  xml?: string;
  related?: RelatedPart[];
}

export const drawingText = (lines: string[]) =>
  lines.map((line) => `<a:p><a:r><a:t>${escapeXml(line)}</a:t></a:r></a:p>`).join('');

export const slideShape = (lines: string[], role?: string) =>
  `<p:sp><p:nvSpPr><p:nvPr>${role ? `<p:ph type="${role}"/>` : ''}</p:nvPr></p:nvSpPr><p:txBody>${drawingText(lines)}</p:txBody></p:sp>`;

/** Left, top, width and height, in inches. */
type Frame = [number, number, number, number];

const EMU_PER_INCH = 914_400;

export function frameXml(frame: Frame, attributes = '', inner = ''): string {
  const [x, y, cx, cy] = frame.map((inches) => Math.round(inches * EMU_PER_INCH));
  return `<a:xfrm ${attributes}><a:off x="${x}" y="${y}"/><a:ext cx="${cx}" cy="${cy}"/>${inner}</a:xfrm>`;
}

/** `properties` are the attributes of its `cNvPr`, such as its id. */
export const placedShape = (text: string, frame: Frame, preset = 'rect', properties = '') =>
  `<p:sp><p:nvSpPr><p:cNvPr ${properties}/></p:nvSpPr><p:spPr>${frameXml(frame)}<a:prstGeom prst="${preset}"/></p:spPr><p:txBody>${drawingText(text.split('\n'))}</p:txBody></p:sp>`;

export const slidePicture = (id: string, frame: Frame) =>
  `<p:pic><p:blipFill><a:blip r:embed="${id}"/></p:blipFill><p:spPr>${frameXml(frame)}</p:spPr></p:pic>`;

export const graphicFrame = (inner: string) =>
  `<p:graphicFrame><a:graphic><a:graphicData>${inner}</a:graphicData></a:graphic></p:graphicFrame>`;

function slidePart(
  { title, bullets, table, notes, hidden, background, xml = '', related = [] }: Slide,
  number: number,
): RelatedPart {
  const fill = background ? `<p:bg><a:blipFill><a:blip r:embed="${background}"/></a:blipFill></p:bg>` : '';
  const tree = (shapes: string) => `<p:cSld>${fill}<p:spTree>${shapes}</p:spTree></p:cSld>`;
  const cell = (text: string) => `<a:tc><a:txBody>${drawingText([text])}</a:txBody></a:tc>`;
  const shapes = [
    bullets && slideShape(bullets, 'body'),
    title && slideShape([title], 'title'),
    table && graphicFrame(`<a:tbl>${table.map((row) => `<a:tr>${row.map(cell).join('')}</a:tr>`).join('')}</a:tbl>`),
    xml,
  ];
  const notesXml = rootElement('p:notes', tree(slideShape([notes ?? ''], 'body') + slideShape(['7'], 'sldNum')));
  return {
    id: `slide${number}`,
    type: 'slide',
    path: `ppt/slides/slide${number}.xml`,
    xml: rootElement('p:sld', tree(shapes.join('')), hidden ? 'show="0"' : ''),
    related: notes
      ? [...related, { type: 'notesSlide', path: `ppt/notesSlides/${number}.xml`, xml: notesXml }]
      : related,
  };
}

/** The slides' files are numbered backwards, as after a reordering. */
export function makePptx(slides: Slide[], related: RelatedPart[] = []): Buffer {
  const parts = slides.map((slide, index) => slidePart(slide, slides.length - index));
  const order = parts.map(({ id }, index) => `<p:sldId id="${256 + index}" r:id="${id}"/>`).join('');
  return makePackage('presentationml.presentation', {
    path: 'ppt/presentation.xml',
    xml: rootElement('p:presentation', `<p:sldIdLst>${order}</p:sldIdLst>`),
    related: [...parts.toReversed(), ...related],
  });
}

/** A value, one with a format code, a font's settings or a fill's RGB, or the attributes and content of a `<c>` as they are. */
export type XlsxCell =
  | string
  | number
  | boolean
  | null
  | { value: number | string; format?: string; font?: string; fill?: string }
  | { type?: string; xml: string; font?: string };

export interface XlsxSheet {
  name: string;
  rows: XlsxCell[][];
  merges?: string[];
  hidden?: boolean;
  /** From 1. */
  hiddenRows?: number[];
  /** More of the worksheet, such as its links. */
  xml?: string;
  related?: RelatedPart[];
}

const columnLetters = (column: number): string =>
  (column >= 26 ? columnLetters(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

export function makeXlsx(sheets: XlsxSheet[], { date1904 = false, moreStyles = '' } = {}): Buffer {
  const spreadsheet = (name: string, inner: string) =>
    rootElement(name, inner, `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`);
  const strings = new Map<string, number>();
  const formats = new Map([['["General","",""]', 0]]);
  const indexIn = (known: Map<string, number>, key: string) => known.get(key) ?? known.set(key, known.size).size - 1;
  const cellXml = (cell: XlsxCell, address: string) => {
    if (cell === null) return '';
    if (typeof cell === 'string') return `<c r="${address}" t="s"><v>${indexIn(strings, cell)}</v></c>`;
    if (typeof cell !== 'object')
      return `<c r="${address}"${typeof cell === 'boolean' ? ' t="b"' : ''}><v>${Number(cell)}</v></c>`;
    const { format, font, fill } = { format: 'General', font: '', fill: '', ...cell };
    const style = indexIn(formats, JSON.stringify([format, font, fill]));
    if ('xml' in cell) return `<c r="${address}" s="${style}" t="${cell.type ?? 'n'}">${cell.xml}</c>`;
    const { value } = cell;
    return `<c r="${address}" s="${style}" t="${typeof value === 'string' ? 'str' : 'n'}"><v>${value}</v></c>`;
  };
  const rowXml = (row: XlsxCell[], index: number, hidden: boolean) =>
    `<row r="${index + 1}"${hidden ? ' hidden="1"' : ''}>${row.map((cell, column) => cellXml(cell, columnLetters(column) + (index + 1))).join('')}</row>`;
  const parts = sheets.map(({ rows, merges = [], hiddenRows = [], xml: more = '', related }, index) => {
    const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('');
    const xml = spreadsheet(
      'worksheet',
      `<sheetData>${rows.map((row, at) => rowXml(row, at, hiddenRows.includes(at + 1))).join('')}</sheetData><mergeCells>${merged}</mergeCells>${more}`,
    );
    return { id: `sheet${index}`, type: 'worksheet', path: `xl/worksheets/sheet${index + 1}.xml`, xml, related };
  });

  const list = sheets.map(
    ({ name, hidden }, index) =>
      `<sheet name="${escapeXml(name)}" sheetId="${index + 1}" r:id="sheet${index}"${hidden ? ' state="hidden"' : ''}/>`,
  );
  const items = [...strings.keys()].map((text) => `<si><t>${escapeXml(text)}</t></si>`);
  const each = (name: string, item: (style: string[], index: number) => string) =>
    `<${name}>${[...formats].map(([style, index]) => item(JSON.parse(style), index)).join('')}</${name}>`;
  const styles = [
    each('numFmts', ([code = ''], index) => `<numFmt numFmtId="${164 + index}" formatCode="${escapeXml(code)}"/>`),
    each('fonts', ([, font]) => `<font>${font}</font>`),
    each('fills', ([, , rgb]) => `<fill><patternFill patternType="solid"><fgColor rgb="${rgb}"/></patternFill></fill>`),
    each('cellXfs', (_, index) => `<xf numFmtId="${164 + index}" fontId="${index}" fillId="${index}"/>`),
  ];
  return makePackage('spreadsheetml.sheet', {
    path: 'xl/workbook.xml',
    xml: spreadsheet('workbook', `<workbookPr date1904="${Number(date1904)}"/><sheets>${list.join('')}</sheets>`),
    related: [
      ...parts,
      { type: 'sharedStrings', path: 'xl/sharedStrings.xml', xml: spreadsheet('sst', items.join('')) },
      {
        type: 'styles',
        path: 'xl/styles.xml',
        xml: spreadsheet('styleSheet', styles.join('') + moreStyles),
      },
    ],
  });
}

export const imagePart = (id: string, bytes: Uint8Array): RelatedPart => ({
  id,
  type: 'image',
  path: `media/${id}.png`,
  bytes,
});

/** The picture of an `imagePart`, this many inches square. `fill` holds settings such as a crop. */
export const wordPicture = (id: string, inches = 4, fill = '') =>
  `<w:r><w:drawing><wp:inline><wp:extent cx="${inches * EMU_PER_INCH}" cy="${inches * EMU_PER_INCH}"/><wp:docPr/><pic:pic><pic:blipFill><a:blip r:embed="${id}"/>${fill}</pic:blipFill></pic:pic></wp:inline></w:drawing></w:r>`;
