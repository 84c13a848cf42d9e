import type { InputFile } from '../../inputs/documents.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';
import { startServer } from '../server.ts';
import { measureRead } from './reads.ts';
import { measureEnrichment, measureUpload } from './uploads.ts';

export const ownPdf = (file: InputFile): Group => ({
  title: file.name,
  method: 'The file that `--pdf` names, measured like the generated ones.',
  scales: false,
  async *rows({ workspace }) {
    const server = await startServer(workspace);
    yield ['Enrichment', await repeat(() => measureEnrichment(server, file))];

    const conversation = server.client.conversation();
    const { uploadId: upload_id, pages = 1, digest } = await conversation.upload(file.name, file.bytes);
    yield [`Upload, ${pages} pages`, await repeat(() => measureUpload(server, file))];

    const middle = Math.ceil(pages / 2);
    const inputs = {
      Search: { query: digest?.sections.at(-1)?.title ?? file.name },
      Pattern: { pattern: 'table\\s+\\d+' },
      'Text page': { page_range: { start: middle, end: middle }, as: 'text' },
    } as const;
    for (const [label, input] of Object.entries(inputs)) {
      yield [label, await repeat(() => measureRead(server, conversation, { upload_id, ...input }))];
    }
  },
});
