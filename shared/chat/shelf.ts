import { type Checkpoint, FIRST_CHECKPOINT, restoreCheckpoint } from '../conversation/checkpoint.ts';
import { type Turn, toolCallsOf } from '../conversation/turn.ts';
import type { ParsedDocument } from '../documents/types.ts';
import { picturesOf } from '../ingest/pictures.ts';
import type { Shelf } from '../reading/types.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import { collect } from '../store/table.ts';
import { liveUploads, type ReadyUpload, readyIn, type Uploads } from '../store/uploads.ts';
import { transcriptOf } from './transcript.ts';

/** Keeps the longest conversation within the limit on a document's pages. */
const READABLE_TOKENS = 2e6;

/** Where an upload's objects are: in the library that it belongs to, or else in the conversation. */
export const homeOf = ({ store }: Services, conversation: ConversationStore, { libraryId }: ReadyUpload) =>
  (libraryId && store.library(libraryId)) || conversation;

/** A conversation with its libraries, or a library alone. `checkpoint` is the running turn's, which may be ahead of what is stored. */
export function shelfOf(
  services: Services,
  conversation: ConversationStore,
  uploads: Uploads,
  checkpoint?: Checkpoint,
): Shelf {
  const ready = (uploadId: string) => {
    const upload = readyIn(uploads, uploadId);
    if (!upload) throw new Error('Only a ready upload can be opened.');
    return upload;
  };
  const home = (uploadId: string) => homeOf(services, conversation, ready(uploadId));
  let compacted: Promise<ParsedDocument | undefined> | undefined;
  return {
    entries: liveUploads(uploads),
    document: async (uploadId) => home(uploadId).files.document(ready(uploadId)),
    tables: async (uploadId) => home(uploadId).files.tables(ready(uploadId)),
    pictures: async (uploadId, pages) => picturesOf(services, home(uploadId), ready(uploadId), pages),
    slice: async (uploadId, pages) =>
      services.parsers.slice(await home(uploadId).files.original(ready(uploadId)), pages),
    async vectors(uploadId) {
      const upload = ready(uploadId);
      if (upload.vectors?.model !== services.embedder?.id) return undefined;
      const { files } = home(uploadId);
      return files.vectors(upload).catch((error) => void services.log.error('vectors_failed', error, { uploadId }));
    },
    conversation() {
      compacted ??= earlierTurns(conversation, checkpoint);
      return compacted;
    },
  };
}

/** The turns that have left the prompt, and those whose tools' results have. What was read can be read again instead. */
async function earlierTurns(
  conversation: ConversationStore,
  running?: Checkpoint,
): Promise<ParsedDocument | undefined> {
  const head = await conversation.head.get();
  if (!head) return undefined;
  const turns = (await collect(conversation.turns(head.epoch).lineage())).reverse();
  const { keepFrom, shrunkBefore } =
    running ?? turns.reduce((parent, { saved }) => restoreCheckpoint(parent, saved), FIRST_CHECKPOINT);
  const hasOwnResult = ({ messages }: Turn) => toolCallsOf(messages).some(({ result }) => !result.read);
  const gone = turns.filter((turn) => turn.number < keepFrom || (turn.number < shrunkBefore && hasOwnResult(turn)));
  if (gone.length === 0) return undefined;
  const { markdownDocument } = await import('../documents/markdown.ts');
  return markdownDocument(transcriptOf(gone, READABLE_TOKENS));
}
