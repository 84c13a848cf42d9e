// From a message as a client gives it to one that can be stored, with an upload for each of its files.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageCap } from '../context/budget.ts';
import { capMessage } from '../context/message-cap.ts';
import type { Checkpoint } from '../conversation/checkpoint.ts';
import { type IncomingFile, type IncomingMessage, type IncomingPart, textsOf } from '../conversation/incoming.ts';
import { type Attachment, attachmentsOf, type Block, type Message, type Turn } from '../conversation/turn.ts';
import { DogearError, type Failure, failureOf } from '../errors.ts';
import { uploadBytes } from '../ingest/create-upload.ts';
import type { LedgerEvent } from '../ledger/records.ts';
import { isLibraryFile, newUploadId, sha256Of } from '../store/keys.ts';
import { isUnsettled, type UploadRow, type Uploads } from '../store/uploads.ts';
import type { TurnContext } from './types.ts';

const UPLOAD_WAIT_MS = 45_000;
const UNKNOWN: Failure = { code: 'not_found', message: 'This conversation has no such upload.' };

/** A message that is capped, and whose files are matched with those of the message that it replaces. Nothing is stored yet. */
export interface PreparedMessage extends IncomingMessage {
  events: LedgerEvent[];
  /** It has the words and the files of the message that it replaces. */
  isUnchanged: boolean;
}

export function prepareMessage(
  { services, model }: TurnContext,
  incoming: IncomingMessage,
  replaced?: Message,
): PreparedMessage {
  const earlierFiles = attachmentsOf(replaced ? [replaced] : []).filter(({ origin }) => origin !== 'late');
  const hasSameWords = (parts: readonly IncomingPart[]) =>
    replaced !== undefined && isDeepStrictEqual(textsOf(parts), textsOf(replaced.blocks));
  // A client that has reloaded the conversation sends a capped message back as it was stored.
  const isAsStored = hasSameWords(incoming.parts);
  const limit =
    incoming.role === 'user' && !isAsStored
      ? messageCap({ settings: services.settings, profile: model.profile })
      : Infinity;
  const { parts: capped, cut } = capMessage(incoming.parts, limit);
  // The byte order mark and the title leave no doubt that this is text, whatever the message starts with.
  const paste: IncomingFile[] = cut
    ? [
        {
          kind: 'file',
          name: 'Full message.txt',
          origin: 'paste',
          bytes: Buffer.from(`\ufeffFull message\n\n${cut.wholeText}`),
        },
      ]
    : earlierFiles.flatMap(({ uploadId, origin }) => (isAsStored && origin ? { kind: 'file', uploadId } : []));

  const parts = [...capped, ...paste].map((part) => (part.kind === 'file' ? matched(part, earlierFiles) : part));
  // An inline file that matched none has no id yet, and so differs from every earlier one.
  const fileIds = parts.filter((part) => part.kind === 'file').map((file) => 'uploadId' in file && file.uploadId);
  const hasSameFiles = isDeepStrictEqual(
    [...new Set(fileIds)],
    earlierFiles.map(({ uploadId }) => uploadId),
  );
  return {
    ...incoming,
    parts,
    events: cut
      ? [{ kind: 'message_capped', originalTokens: cut.originalTokens, omittedBlocks: cut.omittedBlocks }]
      : [],
    isUnchanged: hasSameFiles && hasSameWords(parts),
  };
}

const inlineHashOf = (bytes: Uint8Array) => sha256Of(bytes).slice(0, 16);

/**
 * `useChat` resends a message's inline files when it regenerates. Each is matched with the upload that it became, so
 * one that was deleted stays deleted. Turns stored in formats 1 and 2 have no hash, and are matched by name and size.
 */
function matched(file: IncomingFile, earlierFiles: readonly Attachment[]): IncomingFile {
  const inlineHash = 'bytes' in file ? inlineHashOf(file.bytes) : undefined;
  const same = earlierFiles.find((earlier) => {
    if ('uploadId' in file) return earlier.uploadId === file.uploadId;
    if (earlier.inlineHash) return earlier.inlineHash === inlineHash;
    return earlier.name === file.name && (earlier.size ?? file.bytes.length) === file.bytes.length;
  });
  if (!same) return { ...file, inlineHash };
  const { uploadId, origin } = same;
  return { ...file, name: file.name ?? same.name, uploadId, origin, inlineHash: same.inlineHash ?? inlineHash };
}

/** Stores the files of incoming messages. A file that cannot be had becomes an attachment that says why. */
export class Composer {
  readonly #context: TurnContext;
  /** The conversation's own. A library's file cannot be attached, since a turn would then keep its name for good. */
  #uploads: Map<string, UploadRow>;
  readonly #libraryFiles: [string, UploadRow][];
  /** The uploads that this composer has made. They must be deleted if their message is refused. */
  readonly created: UploadRow[] = [];

  constructor(context: TurnContext, uploads: Uploads) {
    this.#context = context;
    this.#uploads = new Map([...uploads].filter(([uploadId]) => !isLibraryFile(uploadId)));
    this.#libraryFiles = [...uploads].filter(([uploadId]) => isLibraryFile(uploadId));
  }

  get uploads(): Uploads {
    return new Map([...this.#libraryFiles, ...this.#uploads]);
  }

  async blocksFor(parts: readonly IncomingPart[]): Promise<Block[]> {
    const blocks: Block[] = [];
    const attached = new Set<string>();
    for (const part of parts) {
      if (part.kind === 'file') {
        const file = await this.attach(part);
        if (!attached.has(file.uploadId)) blocks.push(file);
        attached.add(file.uploadId);
      } else if (part.kind === 'toolResult') {
        blocks.push({ kind: part.kind, id: part.id, status: part.status, blocks: await this.blocksFor(part.parts) });
      } else blocks.push(part);
    }
    return blocks;
  }

  async attach(file: IncomingFile): Promise<Attachment> {
    const { services, conversation, lease, language } = this.#context;
    const common = { kind: 'attachment', origin: file.origin, inlineHash: file.inlineHash } as const;
    const known = 'uploadId' in file ? this.#uploads.get(file.uploadId) : undefined;
    // A file that comes again with its bytes gets another try, unless the user has deleted it.
    if ('uploadId' in file && (!('bytes' in file) || known?.status === 'deleted')) {
      const name = known && known.status !== 'deleted' ? known.filename : (file.name ?? file.uploadId);
      return { ...common, uploadId: file.uploadId, name, failure: known ? undefined : UNKNOWN };
    }
    const { name = 'file', bytes } = file as { name?: string; bytes: Uint8Array };
    try {
      const options = { known: this.#uploads, leaseToken: lease.token };
      const row = await uploadBytes(services, conversation, { filename: name, bytes, hints: { language } }, options);
      if (!this.#uploads.has(row.uploadId)) this.created.push(row);
      this.#uploads.set(row.uploadId, row);
      return { ...common, uploadId: row.uploadId, name };
    } catch (error) {
      if (!(error instanceof DogearError)) throw error;
      return { ...common, uploadId: newUploadId(), name, failure: failureOf(error) };
    }
  }

  /** Waits a bounded time until these files and the uploads `others` are parsed, and records each outcome in `files`. */
  async settle(files: readonly Attachment[], others: readonly string[] = []): Promise<void> {
    const { conversation, lease } = this.#context;
    const uploadIds = [...files.map(({ uploadId }) => uploadId), ...others];
    const started = performance.now();
    let hasWaited = false;
    while (uploadIds.some((uploadId) => isUnsettled(this.#uploads.get(uploadId))) && !lease.signal.aborted) {
      const waited = performance.now() - started;
      if (waited > UPLOAD_WAIT_MS) break;
      await sleep(Math.min(500, 15 + waited / 10));
      this.#uploads = new Map(await conversation.uploads.all());
      hasWaited = true;
    }
    // The rows of a deleted conversation vanish before the lease's own check would notice.
    if (hasWaited) await lease.confirm();
    for (const file of files) Object.assign(file, factsOf(this.#uploads.get(file.uploadId)));
    // The rest of a capped message would be lost with its upload, so that failure refuses the message.
    const lost = files.find(({ origin, failure }) => origin === 'paste' && failure && failure !== UNKNOWN)?.failure;
    if (lost) throw new DogearError(lost.code, `The message is too long to keep. ${lost.message}`);
  }
}

function factsOf(row: UploadRow | undefined): Partial<Attachment> {
  if (row?.status === 'ready') return { format: row.format, size: row.size, picture: row.picture };
  return row?.status === 'failed' ? { failure: row.error } : {};
}

/** The files that were not ready on their own turn, and that the prompt has not shown since. */
function pendingIn({ files }: Checkpoint): string[] {
  const lastForms = new Map(files.map(({ uploadId, form }) => [uploadId, form]));
  return [...lastForms].flatMap(([uploadId, form]) => (form === 'pending' ? uploadId : []));
}

/**
 * The pending files that the next turn should wait for. A form that was never posted would hold up every turn, so a file
 * whose bytes have not been seen is waited for only if the last turn's wait was cut short.
 */
export function stillAwaited(checkpoint: Checkpoint, uploads: Uploads, parent?: Turn): string[] {
  return pendingIn(checkpoint).filter(
    (uploadId) => uploads.get(uploadId)?.status === 'processing' || parent?.status !== 'complete',
  );
}

/** The pending files that are now ready or have failed. They join the new message, so that no earlier message changes. */
export function lateAttachments(
  checkpoint: Checkpoint,
  uploads: Uploads,
  own: readonly Attachment[] = [],
): Attachment[] {
  return pendingIn(checkpoint).flatMap((uploadId) => {
    const row = uploads.get(uploadId);
    if (own.some((file) => file.uploadId === uploadId) || (row?.status !== 'ready' && row?.status !== 'failed'))
      return [];
    return { kind: 'attachment', uploadId, name: row.filename, origin: 'late', ...factsOf(row) };
  });
}
