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

function contentOf(block: ReadBlock): ReadResponse['content'][number] {
  const sourceOf = (bytes: Uint8Array) => ({ bytes: Buffer.from(bytes).toString('base64') });
  if (block.kind === 'text') return { text: block.text };
  if (block.kind === 'picture')
    return { image: { format: block.picture.format, source: sourceOf(block.picture.bytes) } };
  return { document: { format: 'pdf', name: newDocumentName(block), source: sourceOf(block.bytes) } };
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
      return c.json({ status, content: blocks.map(contentOf) }, 200);
    },
  );
