import { ApiError, type Conversation, type Upload } from '../client/index.ts';
import { sha256Of } from '../shared/store/keys.ts';
import type { LocalFile } from './files.ts';
import { startProgress } from './progress.ts';

/** Page pictures are made last, and no command needs to wait for them. */
const hasAllText = (upload: Upload): boolean => !upload.pagesAwaitingOcr;

/** Nothing where the conversation has yet to come into being. */
export const unlessNew = <Answer>(request: Promise<Answer>): Promise<Answer | undefined> =>
  request.catch((error) => {
    if (error instanceof ApiError && error.code === 'not_found') return undefined;
    throw error;
  });

/** An upload for each file: the one that the conversation has of it, if that has come far enough, or else a new one. */
export async function uploadOnce(conversation: Conversation, files: readonly LocalFile[], until = hasAllText) {
  const known = (await unlessNew(conversation.listUploads())) ?? [];
  // Enrichment may have ended short of what is wanted, and would do no better a second time.
  const done = known.filter(
    (upload) => upload.status === 'ready' && (until(upload) || (upload.enriched && upload.digest)),
  );
  const uploads: Upload[] = [];
  for (const file of files) {
    const sha256 = sha256Of(file.bytes);
    const { encoding } = file.hints;
    const same = done
      .filter((upload) => upload.sha256 === sha256 && upload.filename === file.name)
      .findLast((upload) => !encoding || !upload.encoding || upload.encoding === encoding);
    uploads.push(same ?? (await uploadFile(conversation, file, until)));
  }
  return uploads;
}

async function uploadFile(conversation: Conversation, { name, bytes, hints }: LocalFile, until: typeof hasAllText) {
  const progress = startProgress(name);
  try {
    return await conversation.upload(name, bytes, { ...hints, until, onProgress: progress.update });
  } catch (error) {
    throw error instanceof ApiError ? new ApiError({ code: error.code, message: `${name}: ${error.message}` }) : error;
  } finally {
    progress.stop();
  }
}
