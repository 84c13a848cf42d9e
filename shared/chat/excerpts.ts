import { liveImages } from '../context/images.ts';
import { isWhole, type PromptInputs } from '../context/types.ts';
import type { Checkpoint } from '../conversation/checkpoint.ts';
import { textsOf } from '../conversation/incoming.ts';
import { attachmentsOf, type Block, blocksOf, pagesShownIn, textOf } from '../conversation/turn.ts';
import { factsOfPicture } from '../ingest/describe.ts';
import { LIMITS } from '../limits.ts';
import { sumOf } from '../numbers.ts';
import { excerptQueryOf, findExcerpts } from '../reading/excerpts.ts';
import { withinOneSearch } from '../reading/search/scope.ts';
import type { Excerpts, PagesByUpload } from '../reading/types.ts';
import { isIntact, liveUploads, type ReadyUpload, readyIn, type Uploads } from '../store/uploads.ts';
import { filesNamedIn } from '../text/file-names.ts';
import { fits, type Load, pictureLoad, textLoad, totalLoad } from '../text/room.ts';
import { freeze, freezePicture } from './contents.ts';
import { homeOf, shelfOf } from './shelf.ts';
import type { TurnContext, TurnRequest } from './types.ts';

/** These bound the work before the model is called. The tool still searches older documents. */
const MOST_DOCUMENTS = 20;
const MOST_BYTES = 60e6;

function newestOf(documents: readonly ReadyUpload[]): ReadyUpload[] {
  const newest = documents.slice(-MOST_DOCUMENTS);
  while (newest.length > 1 && sumOf(newest, ({ text }) => text.bytes) > MOST_BYTES) newest.shift();
  return newest;
}

/** A library is searched whole, which its own limits allow. */
const libraryFilesIn = (uploads: Uploads): ReadyUpload[] =>
  liveUploads(uploads).flatMap((upload) => (upload.status === 'ready' && upload.libraryId ? upload : []));

/** How far back a follow-up looks for the question that it goes on from. */
const EARLIER_MESSAGES = 5;

function picturesShownIn(checkpoint: Checkpoint, inputs: PromptInputs): PagesByUpload {
  const shown: PagesByUpload = {};
  for (const { block, turn } of liveImages(checkpoint, inputs)) {
    if (block.kind !== 'readPicture' || turn < checkpoint.shrunkBefore) continue;
    shown[block.uploadId] = [...(shown[block.uploadId] ?? []), block.page];
  }
  return shown;
}

/** The best page and some hits for the user's message, from the documents that are not whole in the prompt. */
export async function excerptsFor(
  { services, conversation, queries }: TurnContext,
  inputs: PromptInputs,
  checkpoint: Checkpoint,
): Promise<Excerpts | undefined> {
  const { past, running, uploads, profile } = inputs;
  const { files, shrunkBefore, keepFrom } = checkpoint;
  // A paste that has just arrived would only match itself.
  const pasted = attachmentsOf(running.messages).filter(({ origin }) => origin === 'paste');
  const present = new Set([...files.filter(isWhole), ...pasted].map(({ uploadId }) => uploadId));
  const offloaded = files.flatMap(({ uploadId, form }) => (form === 'digest' || form === 'handle' ? uploadId : []));
  const searchable = [...new Set(offloaded)].flatMap((id) => (present.has(id) ? [] : (readyIn(uploads, id) ?? [])));
  const message = running.messages.map(textOf).join();
  // A file that the message names is searched, however many have come since.
  const named = new Set(filesNamedIn(message, searchable).map(({ uploadId }) => uploadId));
  searchable.sort((a, b) => Number(named.has(a.uploadId)) - Number(named.has(b.uploadId)));
  const uploadIds = [...libraryFilesIn(uploads), ...newestOf(searchable)].map(({ uploadId }) => uploadId);
  const textOnlyIds = files.flatMap(({ uploadId, form, pictures }) => (form === 'text' && !pictures ? uploadId : []));
  if (uploadIds.length + textOnlyIds.length === 0) return undefined;
  const shown = past
    .flatMap(({ number, messages }) => (number >= Math.max(shrunkBefore, keepFrom) ? blocksOf(messages) : []))
    .filter((block) => block.kind !== 'excerpts' || isIntact(block.frozen, uploads));
  try {
    return await findExcerpts({
      message,
      uploadIds,
      textOnlyIds,
      earlier: past.slice(-EARLIER_MESSAGES).map(({ messages }) => messages.slice(0, 1).map(textOf).join()),
      shelf: { ...shelfOf(services, conversation, uploads), embedQuery: queries.forExcerpts },
      shownPictures: profile.sees ? picturesShownIn(checkpoint, inputs) : undefined,
      shownPages: pagesShownIn(shown),
      shownHits: new Set(shown.flatMap((block) => (block.kind === 'excerpts' ? block.hits : []))),
    });
  } catch (error) {
    services.log.error('excerpts_failed', error);
    return undefined;
  }
}

/** The excerpts and their picture as they are stored, or nothing where the request has no room for them. */
export function blocksOfExcerpts(
  context: TurnContext,
  { text, sources, pages, hits, picture }: Excerpts,
  room: Load,
): Block[] {
  const { profile } = context.model;
  const loads = [textLoad(text, profile), ...(picture ? [pictureLoad(factsOfPicture(picture.picture), profile)] : [])];
  if (!fits(totalLoad(loads), room)) return [];
  const block: Block = { kind: 'excerpts', frozen: freeze(context, text, sources), pages, hits };
  if (!picture) return [block];
  const { uploadId, page } = picture;
  return [block, { kind: 'readPicture', uploadId, ...freezePicture(context, uploadId, page, picture.picture) }];
}

/** Starts on the pages, their vectors and the message's own vector while the history loads, which saves their round trips. */
export async function prepareSearch(
  { services, conversation, queries }: TurnContext,
  uploads: Uploads,
  request: TurnRequest,
): Promise<void> {
  // A turn that goes on after an approval gets no excerpts.
  if (!('message' in request)) return;
  const live = liveUploads(uploads);
  const own = live.flatMap((upload) =>
    upload.status === 'ready' && !upload.picture && !upload.libraryId ? upload : [],
  );
  const documents = withinOneSearch([
    ...libraryFilesIn(uploads).filter(({ picture, pages }) => !picture && pages <= LIMITS.pages),
    ...newestOf(own),
  ]);
  const filesOf = (upload: ReadyUpload) => homeOf(services, conversation, upload).files;
  // A shorter document may be whole in the prompt, and is then not searched.
  const embedded = documents.filter(
    ({ vectors, text, libraryId }) =>
      vectors &&
      vectors.model === services.embedder?.id &&
      (libraryId || text.tokens > services.settings.WHOLE_DOCUMENT_TOKENS),
  );
  if (embedded.length > 0) {
    const query = excerptQueryOf(textsOf(request.message.parts).join('\n\n'), [], live);
    if (query) queries.start(query.wording);
  }
  await Promise.allSettled([
    ...documents.map((upload) => filesOf(upload).document(upload)),
    ...embedded.map((upload) => filesOf(upload).vectors(upload)),
  ]);
}
