import type { PictureFacts } from '../conversation/turn.ts';
import { buildDigest, MAX_DIGEST_TOKENS } from '../documents/digest.ts';
import { picturePagesLeft } from '../documents/ocr/progress.ts';
import { pagesFlagged } from '../documents/outline.ts';
import { allPageElements } from '../documents/page-markup.ts';
import type { Digest, ParsedDocument, Picture } from '../documents/types.ts';
import type { Measurement } from '../ledger/emf.ts';
import type { Services } from '../services.ts';
import type { FileId } from '../store/files.ts';
import { isLibrary } from '../store/keys.ts';
import type { ConversationStore } from '../store/store.ts';
import type { PageFacts, Upload } from '../store/uploads.ts';
import { sizeOfText } from '../text/room.ts';

/** Stores the pages, and gives what the row says of them. */
export async function storePages(
  { files }: ConversationStore,
  file: FileId,
  document: ParsedDocument,
): Promise<PageFacts> {
  return {
    revision: await files.putDocument(file, document),
    pages: document.pages.length,
    pagesAwaitingOcr: pagesFlagged(document.pages, 'awaitsOcr').length,
    pagesOcrFailed: pagesFlagged(document.pages, 'ocrFailed').length,
    picturesAwaitOcr: picturePagesLeft(document).length > 0 || undefined,
    text: sizeOfText(allPageElements(file.uploadId, document.pages)),
  };
}

/** A library's files are listed in a catalogue and never shown as digests, and every turn reads all of their rows. */
export const wantsDigest = ({ settings }: Services, { address }: ConversationStore): boolean =>
  settings.DOCUMENT_DIGEST_ENABLED && !isLibrary(address);

export function digestOf({ chatModel }: Services, upload: Upload, document: ParsedDocument, abstract?: string): Digest {
  const maxTokens = Math.floor(MAX_DIGEST_TOKENS / chatModel().profile.textRate);
  return buildDigest({ name: upload.filename, uploadId: upload.uploadId, document, abstract, maxTokens });
}

export const measureDigest = (digest: Digest, ms: number): Measurement => ({
  values: { DocumentDigestGenerated: 1, DocumentDigestTokens: digest.tokens, DocumentDigestMs: ms },
});

export const factsOfPicture = ({ format, width, height, bytes }: Picture): PictureFacts => ({
  format,
  width,
  height,
  bytes: bytes.length,
});
