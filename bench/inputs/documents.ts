// Generated files. Each comes out the same every time.
import { range } from '../../shared/numbers.ts';
import { preview } from '../../shared/reading/snippet.ts';
import { makeJpeg } from '../../test/support/images.ts';
import { makeDocx, makePptx, makeXlsx } from '../../test/support/office.ts';
import { buildPdf, linesFrom, type PageSpec, scan } from '../../test/support/pdf.ts';
import { below, pick, type Random, randomFrom } from './random.ts';
import { sentence, sentences, words } from './words.ts';

export interface InputFile {
  name: string;
  bytes: Uint8Array;
}

/** The pages of a PDF that have a chart are its multiples. */
export const CHART_EVERY = 8;
const REVISED_EVERY = 25;
const FRONT_MATTER_PAGES = 2;
const REGIONS = ['North', 'South', 'East', 'West'];

function chart(random: Random): string {
  const points = range(0, 60).map((step) => `${80 + 7 * step} ${90 + below(200, random)} ${step ? 'l' : 'm'}`);
  return `q 0 0.3 0.8 RG ${points.join(' ')} S Q`;
}

/** Up to 4,000 characters under a running header and a heading, and above a printed page number. */
function pdfPage(number: number, lines: number, isRevised = false): PageSpec {
  const random = randomFrom(`page ${number}`);
  const hasChart = number % CHART_EVERY === 0;
  const body = sentences(hasChart ? lines / 2 : lines, random);
  if (isRevised && number % REVISED_EVERY === 0) body[3] = sentence(randomFrom(`revision ${number}`));
  return {
    texts: [
      { text: 'Annual report', y: 765, size: 8 },
      { text: `${number} ${words(4, random)}`, y: 730, size: 15, bold: true },
      ...linesFrom(body.join('\n'), 700),
      { text: number > FRONT_MATTER_PAGES ? String(number - FRONT_MATTER_PAGES) : ' ', x: 300, y: 30 },
    ],
    drawing: hasChart ? chart(random) : '',
  };
}

/** A page's worth of a flowing document: a heading and five paragraphs, about 3,000 characters. */
function sections(count: number) {
  const random = randomFrom('sections');
  const paragraph = () => sentences(7, random).join(' ');
  return range(1, count).map(() => ({ heading: words(4, random), paragraphs: range(1, 5).map(paragraph) }));
}

function orders(count: number): (string | number)[][] {
  const random = randomFrom('orders');
  const day = () => new Date(Date.UTC(2024, 0, 1 + below(365, random))).toISOString().slice(0, 10);
  const order = (id: number) => [id, day(), pick(REGIONS, random), words(3, random), below(1e5, random) / 100];
  return [['Order', 'Date', 'Region', 'Item', 'Amount'], ...range(1, count).map(order)];
}

const textFile = (name: string, lines: string[]): InputFile => ({ name, bytes: Buffer.from(lines.join('\n')) });

export const pdf = (pages: number, { isRevised = false } = {}): InputFile => ({
  name: `${isRevised ? 'revised' : 'report'}-${pages}.pdf`,
  bytes: buildPdf(range(1, pages).map((number) => pdfPage(number, 46, isRevised))),
});

export const scannedPdf = async (pages: number, lines = 20): Promise<InputFile> => ({
  name: 'scan.pdf',
  bytes: await scan(range(1, pages).map((number) => pdfPage(number, lines))),
});

export const docx = (pages: number): InputFile => ({
  name: 'contract.docx',
  bytes: makeDocx(sections(pages).flatMap(({ heading, paragraphs }) => [{ heading }, ...paragraphs])),
});

export function pptx(slides: number): InputFile {
  const random = randomFrom('slides');
  const slide = () => ({ title: words(4, random), bullets: sentences(5, random), notes: sentence(random) });
  return { name: 'deck.pptx', bytes: makePptx(range(1, slides).map(slide)) };
}

export const xlsx = (rows: number): InputFile => ({
  name: 'orders.xlsx',
  bytes: makeXlsx([{ name: 'Orders', rows: orders(rows) }]),
});

export function csv(rows: number): InputFile {
  const lines = orders(rows).map((row) => row.join(','));
  return textFile('orders.csv', lines);
}

export function html(pages: number): InputFile {
  const body = sections(pages).map(({ heading, paragraphs }) => `<h2>${heading}</h2><p>${paragraphs.join('<p>')}`);
  return textFile('article.html', ['<!doctype html><html><body>', ...body]);
}

export function markdown(pages: number): InputFile {
  const blocks = sections(pages).map(({ heading, paragraphs }) => `## ${heading}\n\n${paragraphs.join('\n\n')}\n`);
  return textFile('manual.md', blocks);
}

/** A heading and nearly 3,000 characters in each part, and other words for each name. */
export function report(name: string, parts: number): InputFile {
  const random = randomFrom(name);
  const part = () => `## ${words(4, random)}\n\n${preview(sentences(40, random).join(' '), 2850)}\n`;
  return textFile(name, range(1, parts).map(part));
}

export const plainText = (pages: number): InputFile => textFile('notes.txt', sentences(35 * pages, randomFrom('text')));

export async function photo(megapixels: number): Promise<InputFile> {
  const side = Math.sqrt((megapixels * 1e6) / 12);
  return { name: 'photo.jpg', bytes: await makeJpeg(Math.round(4 * side), Math.round(3 * side)) };
}
