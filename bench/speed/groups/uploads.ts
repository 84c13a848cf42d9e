import * as make from '../../inputs/documents.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';
import { type Server, startServer } from '../server.ts';

const FORMATS: [label: string, (size: number) => make.InputFile | Promise<make.InputFile>, usualSize: number][] = [
  ['PDF, 50 pages', make.pdf, 50],
  ['DOCX, 30 pages', make.docx, 30],
  ['PPTX, 30 slides', make.pptx, 30],
  ['XLSX, 2,000 rows', make.xlsx, 2000],
  ['CSV, 2,000 rows', make.csv, 2000],
  ['HTML, 30 pages', make.html, 30],
  ['Markdown, 30 pages', make.markdown, 30],
  ['Text, 30 pages', make.plainText, 30],
  ['JPEG, 1.2 megapixels', make.photo, 1.2],
  ['Scanned PDF, 1 page', make.scannedPdf, 1],
];

export const measureUpload = (server: Server, { name, bytes }: make.InputFile) =>
  server.measure(() => server.client.conversation().upload(name, bytes));

export async function measureEnrichment(server: Server, { name, bytes }: make.InputFile) {
  await server.client.conversation().upload(name, bytes);
  return server.measure(() => server.order('enrich'));
}

export const uploads: Group = {
  title: 'Uploads',
  method:
    'From the request for a form until upload-complete has ended and the client sees `ready`. A PDF page has about 4,000 characters.',
  scales: true,
  async *rows({ workspace, scale }) {
    for (const [label, makeFile, usualSize] of FORMATS) {
      // A process keeps memory that it has once needed, so each format gets new ones, and warms them up.
      const [server, file] = await Promise.all([startServer(workspace), makeFile(usualSize * scale)]);
      await measureUpload(server, await makeFile(usualSize));
      yield [label, await repeat(() => measureUpload(server, file))];
      await server.stop();
    }
  },
};

export const enrichment: Group = {
  title: 'Enrichment',
  method: 'The work after `ready`, with a small model that takes no time. One PDF page in eight has a chart.',
  scales: true,
  async *rows({ workspace, scale }) {
    const server = await startServer(workspace);
    const [report, scan] = [make.pdf(50 * scale), await make.scannedPdf(scale, 46)];
    await measureEnrichment(server, make.pdf(2 * make.CHART_EVERY));
    yield ['Abstract and pictures, 50 pages', await repeat(() => measureEnrichment(server, report))];
    yield ['OCR and abstract, 1 dense page', await repeat(() => measureEnrichment(server, scan))];
  },
};
