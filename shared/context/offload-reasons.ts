// Why a document is not in the prompt whole. Nothing stores this, so it is worked out from the plan and the ledger.
import { type Checkpoint, fileKey, filesByKey } from '../conversation/checkpoint.ts';
import { attachmentsOf } from '../conversation/turn.ts';
import type { LedgerEvent, OffloadReason } from '../ledger/records.ts';
import type { ReadyUpload } from '../store/uploads.ts';
import { isShortEnough } from './file-forms.ts';
import type { Decision } from './plan.ts';
import { isWhole, type PromptInputs } from './types.ts';

/** `on_arrival`: it would fit now, but had no room or awaited OCR when it was attached. */
export type NotWholeReason = OffloadReason | 'paste' | 'result' | 'too_long' | 'awaits_ocr' | 'on_arrival';

interface History {
  /** Of the turns since the last compaction. */
  events: readonly LedgerEvent[];
  /** The checkpoint that the decision started from. */
  checkpoint: Checkpoint;
}

export function whyNotWhole(
  upload: ReadyUpload,
  { events, checkpoint }: History,
  { plan, offloadReason }: Decision,
  inputs: PromptInputs,
): NotWholeReason {
  const isIt = ({ uploadId }: { uploadId: string }) => uploadId === upload.uploadId;
  const files = filesByKey(plan.checkpoint.files);
  const goesNow = checkpoint.files
    .filter((file) => isIt(file) && isWhole(file))
    .some(({ turn, uploadId }) => !isWhole(files.get(fileKey(turn, uploadId)) ?? {}));
  if (goesNow) return offloadReason;

  const offload = events.filter((event) => event.kind === 'document_offload').findLast(isIt);
  if (offload) return offload.reason;

  const attachment = attachmentsOf(inputs.past.flatMap(({ messages }) => messages)).find(isIt);
  if (attachment?.origin === 'paste' || attachment?.origin === 'result') return attachment.origin;
  if (!isShortEnough(upload, inputs)) return 'too_long';
  if (upload.pagesAwaitingOcr > 0) return 'awaits_ocr';
  const isCompacted = plan.checkpoint.files.some((file) => isIt(file) && file.turn < plan.checkpoint.keepFrom);
  return isCompacted ? 'compaction' : 'on_arrival';
}
