import { isWhole, type PromptInputs } from '../context/types.ts';
import type { Checkpoint } from '../conversation/checkpoint.ts';
import { attachmentsOf, type Block, blocksOf, pagesShownIn, textOf } from '../conversation/turn.ts';
import { sumOf } from '../numbers.ts';
import { findExcerpts } from '../reading/excerpts.ts';
import type { Excerpts } from '../reading/types.ts';
import type { ConversationStore } from '../store/store.ts';
import { isIntact, liveUploads, type ReadyUpload, readyIn, type Uploads } from '../store/uploads.ts';
import { filesNamedIn } from '../text/file-names.ts';
import { freeze } from './contents.ts';
import { shelfOf } from './shelf.ts';
import type { TurnContext } from './types.ts';

/** These bound the work before the model is called. The tool still searches older documents. */
const MOST_DOCUMENTS = 20;
const MOST_BYTES = 60e6;

function newestOf(documents: readonly ReadyUpload[]): ReadyUpload[] {
  const newest = documents.slice(-MOST_DOCUMENTS);
  while (newest.length > 1 && sumOf(newest, ({ text }) => text.bytes) > MOST_BYTES) newest.shift();
  return newest;
}

/** The best page and some hits for the user's message, from the documents that are not whole in the prompt. */
export async function excerptsFor(
  { services, conversation }: TurnContext,
  { past, running, uploads }: PromptInputs,
  { files, shrunkBefore, keepFrom }: Checkpoint,
): Promise<Excerpts | undefined> {
  // A paste that has just arrived would only match itself.
  const pasted = attachmentsOf(running.messages).filter(({ origin }) => origin === 'paste');
  const present = new Set([...files.filter(isWhole), ...pasted].map(({ uploadId }) => uploadId));
  const offloaded = files.flatMap(({ uploadId, form }) => (form === 'digest' || form === 'handle' ? uploadId : []));
  const searchable = [...new Set(offloaded)].flatMap((id) => (present.has(id) ? [] : (readyIn(uploads, id) ?? [])));
  const message = running.messages.map(textOf).join();
  // A file that the message names is searched, however many have come since.
  const named = new Set(filesNamedIn(message, searchable).map(({ uploadId }) => uploadId));
  searchable.sort((a, b) => Number(named.has(a.uploadId)) - Number(named.has(b.uploadId)));
  const uploadIds = newestOf(searchable).map(({ uploadId }) => uploadId);
  if (uploadIds.length === 0) return undefined;
  const shown = past
    .flatMap(({ number, messages }) => (number >= Math.max(shrunkBefore, keepFrom) ? blocksOf(messages) : []))
    .filter((block) => block.kind !== 'excerpts' || isIntact(block.frozen, uploads));
  try {
    return await findExcerpts({
      message,
      uploadIds,
      shelf: shelfOf(services, conversation, uploads),
      shownPages: pagesShownIn(shown),
      shownHits: new Set(shown.flatMap((block) => (block.kind === 'excerpts' ? block.hits : []))),
    });
  } catch (error) {
    services.log.error('excerpts_failed', error);
    return undefined;
  }
}

export const excerptsBlockOf = (context: TurnContext, { text, sources, pages, hits }: Excerpts): Block => ({
  kind: 'excerpts',
  frozen: freeze(context, text, sources),
  pages,
  hits,
});

/** Starts on the pages that the turn is likely to want while its history loads, which saves a round trip. */
export function prefetchPages({ files }: ConversationStore, uploads: Uploads): Promise<unknown> {
  const documents = liveUploads(uploads).flatMap((upload) =>
    upload.status === 'ready' && !upload.picture ? upload : [],
  );
  return Promise.allSettled(newestOf(documents).map(files.document));
}
