// The uploads of a conversation or a library, and the files on their way to it. The server says which of a conversation's
// uploads are drafts, and those are the files of the next message in every tab and after any reload.
import { createStore } from 'zustand';
import { ApiError, type Conversation, type Library, type Upload } from '../../client/index.ts';
import { codeOf, ignoreNotFound, messageOf } from '../api/failure.ts';
import { postFile } from '../api/post-file.ts';
import { changeDraft } from './drafts.ts';

/** An upload of another tab, or from before a reload, that is pending for this long is taken to have broken off. */
const OVERDUE_MS = 5000;
/** It may only be waiting in a queue, so the page goes on asking until this long. */
const GIVEN_UP_MS = 120_000;
/** The list is polled quickly until it has stayed the same for this long. */
const LIVELY_MS = 10_000;
const [QUICK_POLL_MS, SLOW_POLL_MS] = [400, 3000];
/** A form lasts only so long, so a file of a large batch asks for its own when its turn comes. */
const TRANSFERS_AT_ONCE = 6;

export interface Transfer {
  key: string;
  file: File;
  controller: AbortController;
  uploadId?: string;
  /** How much has gone, from 0 to 1. */
  share: number;
  isQueued?: boolean;
  hasArrived?: boolean;
  /** Why the bytes never arrived. A fault that the server finds in them is on the upload. */
  problem?: string;
  canRetry?: boolean;
}

export interface UploadsState {
  byId: ReadonlyMap<string, Upload>;
  transfers: readonly Transfer[];
  /** The pending uploads whose bytes nobody seems to be sending. */
  overdue: readonly string[];
  /** When to ask again, while the server is at work on a file or has yet to delete one. */
  pollMs?: number;
}

export const isUnderWay = ({ hasArrived, problem }: Transfer): boolean => !hasArrived && !problem;

const isAmong = (uploads: Upload[], id?: string) => uploads.some(({ uploadId }) => uploadId === id);
const isInProgress = ({ status, enriched }: Upload) => status !== 'failed' && !enriched;
const isWorthRetrying = (error: unknown) => !(error instanceof ApiError && [400, 413, 415].includes(error.status ?? 0));

export class Uploads {
  readonly state = createStore<UploadsState>(() => ({ byId: new Map(), transfers: [], overdue: [] }));
  readonly #api: Conversation | Library;
  readonly #isLibrary: boolean;
  readonly #onStored: () => void;
  /** Removed drafts are hidden at once, and their deletion is repeated for as long as the server lists them. */
  readonly #discarded = new Set<string>();
  readonly #firstSeen = new Map<string, number>();
  #listed: Upload[] = [];
  #changedAt = 0;
  #refreshes = { begun: 0, shown: 0 };

  /** `onStored` is called when the server has gained or lost an upload. */
  constructor(api: Conversation | Library, onStored = () => {}) {
    this.#api = api;
    this.#isLibrary = 'copyUpload' in api;
    this.#onStored = onStored;
  }

  add(file: File): void {
    const transfer = { key: crypto.randomUUID(), file, controller: new AbortController(), share: 0, isQueued: true };
    this.state.setState(({ transfers }) => ({ transfers: [...transfers, transfer] }));
    this.#startQueued();
  }

  retry(transfer: Transfer): void {
    this.#change(transfer, { share: 0, uploadId: undefined, problem: undefined, canRetry: false, isQueued: true });
    this.#startQueued();
  }

  /** Takes a file off the next message. The server keeps one that another tab has sent in the meantime. */
  remove({ transfer, uploadId }: { transfer?: Transfer; uploadId?: string }): void {
    transfer?.controller.abort();
    this.state.setState(({ transfers }) => ({ transfers: transfers.filter(({ key }) => key !== transfer?.key) }));
    if (uploadId) this.#discard(uploadId);
  }

  /** Deletes a file for good, whether it was sent or not. */
  async delete(uploadId: string): Promise<void> {
    await this.#api.deleteUpload(uploadId).catch(ignoreNotFound);
    this.#onStored();
    await this.refresh();
  }

  abortAll(): void {
    for (const { controller } of this.state.getState().transfers) controller.abort();
    this.state.setState({ transfers: [] });
  }

  async refresh(): Promise<void> {
    const number = ++this.#refreshes.begun;
    const arrived = this.state.getState().transfers.filter(({ hasArrived }) => hasArrived);
    const listed = (await this.#api.listUploads().catch(ignoreNotFound)) ?? [];
    if (number < this.#refreshes.shown) return;
    this.#refreshes.shown = number;

    if (JSON.stringify(listed) !== JSON.stringify(this.#listed)) [this.#listed, this.#changedAt] = [listed, Date.now()];
    // A library has no drafts, and keeps each file that arrives.
    const removable = listed.filter(({ draft }) => draft || this.#isLibrary);
    for (const uploadId of this.#discarded) {
      if (isAmong(removable, uploadId)) this.#deleteDraft(uploadId);
      else this.#discarded.delete(uploadId);
    }
    // A transfer holds its file's place in the tray until that file has been sent or deleted, or a library has taken it up.
    const inTray = removable.filter(({ draft, status }) => draft || status === 'pending');
    const ended = arrived.filter(({ uploadId }) => !isAmong(inTray, uploadId)).map(({ key }) => key);
    this.state.setState(({ transfers }) => ({ transfers: transfers.filter(({ key }) => !ended.includes(key)) }));
    this.#publish();
  }

  #startQueued(): void {
    const { transfers } = this.state.getState();
    const running = transfers.filter((transfer) => isUnderWay(transfer) && !transfer.isQueued).length;
    for (const transfer of transfers.filter(({ isQueued }) => isQueued).slice(0, TRANSFERS_AT_ONCE - running)) {
      this.#change(transfer, { isQueued: false });
      void this.#post(transfer).then(() => this.#startQueued());
    }
  }

  async #post(transfer: Transfer): Promise<void> {
    const { file, controller } = transfer;
    let uploadId: string | undefined;
    try {
      const form = await this.#api.startUpload(file.name, file.size);
      uploadId = form.uploadId;
      this.#change(transfer, { uploadId });
      this.#onStored();
      const onProgress = (share: number) => this.#change(transfer, { share });
      await postFile(form, file, { signal: controller.signal, onProgress });
      this.#change(transfer, { hasArrived: true });
      this.#changedAt = Date.now();
      this.#publish();
      this.refresh().catch(() => {});
    } catch (error) {
      if (uploadId) this.#discard(uploadId);
      if (controller.signal.aborted) return;
      this.#change(transfer, { problem: messageOf(error), canRetry: isWorthRetrying(error) });
      changeDraft(this.#api.id, { unseenFailure: this.#isLibrary ? 'libraryFile' : 'file' });
    }
  }

  #change({ key }: Transfer, fields: Partial<Transfer>): void {
    this.state.setState(({ transfers }) => ({
      transfers: transfers.map((transfer) => (transfer.key === key ? { ...transfer, ...fields } : transfer)),
    }));
  }

  #discard(uploadId: string): void {
    this.#discarded.add(uploadId);
    this.#publish();
    this.#deleteDraft(uploadId);
  }

  /** A failure needs no notice, since the next poll tries again. */
  #deleteDraft(uploadId: string): void {
    this.#api
      .deleteUpload(uploadId, { draft: !this.#isLibrary })
      .then(this.#onStored)
      .catch((error) => (codeOf(error) === 'upload_sent' ? this.refresh() : undefined))
      .catch(() => {});
  }

  #publish(): void {
    const now = Date.now();
    const { transfers, byId: before } = this.state.getState();
    const uploads = this.#listed.filter(({ uploadId }) => !this.#discarded.has(uploadId));
    const isSame = uploads.length === before.size && uploads.every((upload) => before.get(upload.uploadId) === upload);
    const byId = isSame ? before : new Map(uploads.map((upload) => [upload.uploadId, upload]));

    for (const { uploadId } of uploads) if (!this.#firstSeen.has(uploadId)) this.#firstSeen.set(uploadId, now);
    const pendingFor = (ms: number) =>
      uploads
        .filter(({ status }) => status === 'pending')
        .map(({ uploadId }) => uploadId)
        .filter((uploadId) => !transfers.some((transfer) => transfer.uploadId === uploadId))
        .filter((uploadId) => now - (this.#firstSeen.get(uploadId) ?? now) > ms);
    const [overdue, givenUp] = [pendingFor(OVERDUE_MS), pendingFor(GIVEN_UP_MS)];
    const expectsChange =
      this.#discarded.size > 0 ||
      transfers.some(({ hasArrived, uploadId = '' }) => hasArrived && !byId.has(uploadId)) ||
      uploads.some((upload) => isInProgress(upload) && !givenUp.includes(upload.uploadId));
    const pause = now - this.#changedAt < LIVELY_MS ? QUICK_POLL_MS : SLOW_POLL_MS;
    this.state.setState({ byId, overdue, pollMs: expectsChange ? pause : undefined });
  }
}
