import type { ConversationStore } from '../store/store.ts';

/** One delivery of an upload's event. */
export interface UploadJob {
  conversation: ConversationStore;
  uploadId: string;
  /** Until the Lambda's deadline. */
  remainingMs(): number;
}

/** Counted on the row when a delivery begins, so that one which kills the Lambda counts too. */
export const MAX_ATTEMPTS = 3;
