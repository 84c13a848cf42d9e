import { embedPassages, usableEmbedder } from '../billing/embeddings.ts';
import { hasWords } from '../documents/ocr/progress.ts';
import { type Passage, type PassageVectors, passagesOf, toBytes } from '../documents/passages.ts';
import { isSheet, type ParsedDocument } from '../documents/types.ts';
import type { Measurement } from '../ledger/emf.ts';
import { measurementsOf } from '../ledger/measurements.ts';
import type { CallRecord } from '../ledger/records.ts';
import { LIMITS } from '../limits.ts';
import { sumOf } from '../numbers.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { ReadyUpload } from '../store/uploads.ts';
import { MAX_ATTEMPTS } from './job.ts';

/** A short table may be a list of questions or products. A long one is figures, and is read with SQL. */
const MOST_SHEET_PARTS = 100;

/** These bound what one file may take of a slow quota, and of a search's memory. Its later pages are searched by words alone. */
const MOST = { ms: 20 * 60_000, passages: 20_000 };
const PASSAGES_PER_STRETCH = 1000;

const ENDED = { enriched: true, awaitsVectors: undefined } as const;

export function isWorthEmbedding(services: Services, { pages, format }: ParsedDocument): boolean {
  const mostPages = isSheet(format) ? MOST_SHEET_PARTS : LIMITS.pages;
  return Boolean(services.embedder) && pages.length <= mostPages && pages.some(hasWords);
}

/** The passages of the pages after `through`, as far as one stretch may go. */
function nextPassages({ pages }: ParsedDocument, through: number) {
  const passages: (Passage & { text: string })[] = [];
  let last = through;
  for (const page of pages.slice(through)) {
    if (passages.length >= PASSAGES_PER_STRETCH) break;
    for (const passage of passagesOf(page, ++last)) passages.push(passage);
  }
  return { passages, last };
}

function joined(parts: readonly Int8Array[]): Int8Array {
  const all = new Int8Array(sumOf(parts, ({ length }) => length));
  let offset = 0;
  for (const part of parts) {
    all.set(part, offset);
    offset += part.length;
  }
  return all;
}

/** The ledger has one record for all of a file's calls. */
const added = (call: CallRecord, earlier?: CallRecord): CallRecord =>
  earlier
    ? {
        ...earlier,
        ms: earlier.ms + call.ms,
        inputTokens: earlier.inputTokens + call.inputTokens,
        costUsd: earlier.costUsd + call.costUsd,
      }
    : call;

/** Embeds more of an upload's pages, and stores the vectors so far. The last stretch makes it `enriched`, however it ends. */
export async function embedNext(
  services: Services,
  { address, files, uploads }: ConversationStore,
  upload: ReadyUpload,
): Promise<ReadyUpload | undefined> {
  const { uploadId } = upload;
  const emit = (values: Measurement['values'], calls: CallRecord[] = []) =>
    services.metrics.emit([{ values }, ...measurementsOf({ calls, events: [] })], { uploadId });
  const embedder = usableEmbedder(services);
  if (!embedder || (upload.attempts ?? 1) > MAX_ATTEMPTS) {
    await emit({ EmbeddingsIncomplete: 1 });
    return uploads.reviseVectors(upload, ENDED);
  }

  const [document, stored] = await Promise.all([files.document(upload), files.vectors(upload)]);
  const empty: PassageVectors = { model: embedder.id, through: 0, passages: [], values: new Int8Array() };
  const before = stored?.model === embedder.id ? stored : empty;
  const { passages, last } = nextPassages(document, before.through);
  const texts = passages.map(({ text }) => text);
  const { vectors, call, failed } = texts.length
    ? await embedPassages(services, embedder, address.user, texts)
    : { vectors: [], call: undefined, failed: false };

  // Only whole pages are kept, so that a page number says where to go on.
  const through = (passages[vectors.length]?.page ?? last + 1) - 1;
  const done = passages.filter(({ page }) => page <= through).map(({ page, start, end }) => ({ page, start, end }));
  const values = joined([before.values, ...vectors.slice(0, done.length).map(toBytes)]);
  const after = { model: embedder.id, through, passages: [...before.passages, ...done], values };
  const embeddingCall = call ? added(call, upload.embeddingCall) : upload.embeddingCall;
  const isWhole = through === document.pages.length;
  const hasEnded =
    isWhole ||
    failed ||
    done.length === 0 ||
    after.passages.length >= MOST.passages ||
    (embeddingCall?.ms ?? 0) >= MOST.ms;

  const revised = await uploads.reviseVectors(upload, {
    vectors: done.length > 0 ? await files.putVectors(upload, after) : upload.vectors,
    embeddingCall,
    attempts: 0,
    ...(hasEnded && ENDED),
  });
  if (revised && upload.vectors && revised.vectors?.name !== upload.vectors.name) await files.removeVectors(upload);
  await emit(
    { PassagesEmbedded: done.length, ...(hasEnded && !isWhole && { EmbeddingsIncomplete: 1 }) },
    call ? [call] : [],
  );
  return revised;
}
