import { z } from 'zod';
import { QueryEmbedder } from '../../billing/embeddings.ts';
import { ScanModel } from '../../billing/scan-model.ts';
import { withLibraries } from '../../chat/libraries.ts';
import { shelfOf } from '../../chat/shelf.ts';
import { hardRoom } from '../../context/budget.ts';
import { measurementsOf } from '../../ledger/measurements.ts';
import { readDocument } from '../../reading/read.ts';
import { readInputSchema } from '../../reading/tool-spec.ts';
import type { ReadBlock } from '../../reading/types.ts';
import { isLibrary, isLibraryFile, newDocumentName } from '../../store/keys.ts';
import {
  conversationParams,
  createRouter,
  ERROR,
  existingHead,
  type Holder,
  json,
  jsonBody,
  librariesOf,
} from '../routing.ts';
import { type ReadResponse, readResultSchema } from '../schemas.ts';

/** Documented as the tool's input, but not checked here: a wrong one gets the tool's own error, written for a model. */
const toolInput = z.unknown().meta(z.toJSONSchema(readInputSchema, { io: 'input', target: 'openapi-3.0' }));

/** Without the bytes of a picture or a PDF. */
function contentOf(block: ReadBlock): ReadResponse['content'][number] {
  const source = { bytes: '' };
  if (block.kind === 'text') return { text: block.text };
  if (block.kind === 'picture') return { image: { format: block.picture.format, source } };
  return { document: { format: 'pdf', name: newDocumentName(block), source } };
}

/**
 * The base64 is put in afterwards, since `JSON.stringify` takes longer over it than all the rest of a read.
 * No text can pass for its place, because the quotation marks in a text are escaped.
 */
function bodyOf(status: ReadResponse['status'], blocks: readonly ReadBlock[]): Buffer<ArrayBuffer> {
  const files = blocks.flatMap((block) =>
    block.kind === 'text' ? [] : block.kind === 'picture' ? block.picture : block,
  );
  const parts = JSON.stringify({ status, content: blocks.map(contentOf) }).split(/(?<="bytes":")/);
  const base64At = (index: number) => Buffer.from(files[index]?.bytes ?? []).toString('base64');
  return Buffer.concat(parts.flatMap((part, index) => [Buffer.from(part), Buffer.from(base64At(index), 'latin1')]));
}

export const readRoutes = ({ path, toRead }: Holder) =>
  createRouter().openapi(
    {
      method: 'post',
      path: `${path}/read`,
      summary: 'Call document_read, with its input as the body.',
      request: { params: conversationParams, body: jsonBody(toolInput) },
      responses: { 200: json(readResultSchema, 'A Converse toolResult, its bytes in base64.'), ...ERROR },
    },
    async (c) => {
      const { services } = c.var;
      const conversation = await toRead(c, c.req.valid('param').id);
      const [own, head] = await Promise.all([conversation.uploads.all(), existingHead(conversation)]);
      const uploads = isLibrary(conversation.address) ? own : withLibraries(own, await librariesOf(c, head));
      const { profile } = services.chatModel(head.modelId);
      const queries = new QueryEmbedder(services, c.var.user);
      const shelf = { ...shelfOf(services, conversation, uploads), embedQuery: queries.forRead };
      const smallModel = new ScanModel(services, c.var.user, c.req.raw.signal);
      const { status, blocks, sources } = await readDocument(c.req.valid('json'), {
        shelf,
        smallModel,
        profile,
        room: hardRoom(profile),
        pagesRead: {},
      });
      const scans = await smallModel.calls();
      const measurements = measurementsOf({ calls: [...queries.calls, ...scans], events: [] });
      if (sources.some(isLibraryFile)) measurements.push({ values: { LibraryReads: 1 } });
      await Promise.all([
        services.metrics.emit(measurements),
        // The result has been paid for, so it is given even if the ledger misses it.
        scans.length > 0 &&
          conversation.head.addScans(head, scans).catch((error) => services.log.error('head_update_failed', error)),
      ]);
      const response = c.body(bodyOf(status, blocks), 200, { 'content-type': 'application/json' });
      // The route's type admits only what `c.json` gives.
      return response as never;
    },
  );
