import { createHash } from 'node:crypto';
import { ApiError, type Conversation, type Upload } from '../client/index.ts';
import type { LocalFile } from './files.ts';
import { startProgress } from './progress.ts';
import type { Session } from './session.ts';

/** Page pictures are made last, and no command needs to wait for them. */
const hasAllText = (upload: Upload): boolean => !upload.pagesAwaitingOcr;
export const hasAbstract = (upload: Upload): boolean => upload.digest?.abstract !== undefined;

export async function uploadFile(conversation: Conversation, { name, bytes }: LocalFile, until = hasAllText) {
  const progress = startProgress(name);
  try {
    return await conversation.upload(name, bytes, { until, onProgress: progress.update });
  } catch (error) {
    throw error instanceof ApiError ? new ApiError({ code: error.code, message: `${name}: ${error.message}` }) : error;
  } finally {
    progress.stop();
  }
}

export const FILE_CONVERSATION = 'file-';

/** The files in a conversation that is named after their content, so that the next command need not parse them again. */
export async function shelve({ client, model }: Session, files: readonly LocalFile[], until = hasAllText) {
  const hash = createHash('sha256').update(model);
  for (const { name, bytes } of files) hash.update(`${name}/${bytes.length}/`).update(bytes);
  const conversation = client.conversation(FILE_CONVERSATION + hash.digest('hex'));

  const known = await conversation.listUploads().catch((error) => {
    if (error instanceof ApiError && error.code === 'not_found') return [];
    throw error;
  });
  const done = known.filter((upload) => upload.digest && (upload.enriched || until(upload)));
  const uploads: Upload[] = [];
  for (const file of files) {
    const sha256 = createHash('sha256').update(file.bytes).digest('hex');
    uploads.push(done.find((upload) => upload.sha256 === sha256) ?? (await uploadFile(conversation, file, until)));
  }
  return { conversation, uploads };
}
