import { parseToolResult, type ToolResult } from './tool-result.ts';
import { type Abortable, ApiError, type Transport } from './transport.ts';
import type { Outline, PageView, PageWords, Upload, UploadForm } from './types.ts';

export interface WaitOptions extends Abortable {
  /** What to wait for beyond `ready`. `(upload) => upload.enriched` also waits for OCR and the abstract. */
  until?: (upload: Upload) => boolean;
  onProgress?: (upload: Upload) => void;
}

/** What helps to read a text file that is not Unicode. */
export interface TextHints {
  /** The sender's language, such as `pl`. A browser sends its own. */
  language?: string;
  /** The file's encoding, such as `windows-1250`, where it is known. */
  encoding?: string;
}

/** The pause between polls is a tenth of the wait so far, so a small file is seen at once and a large one costs few. */
const pauseAfter = (waitedMs: number) => Math.min(2000, 10 + waitedMs / 10);

/** `holder` is the path of a conversation or a library. */
export function uploadCalls({ fetch, send, json }: Transport, holder: string) {
  const pathOf = (uploadId: string) => `${holder}/uploads/${encodeURIComponent(uploadId)}`;

  /** Settles with the upload once it is ready, and throws its cause if it fails. */
  async function waitForUpload(uploadId: string, { until, onProgress, signal }: WaitOptions = {}): Promise<Upload> {
    const started = Date.now();
    while (true) {
      const upload = await json<Upload>('GET', pathOf(uploadId), undefined, signal);
      if (upload.error) throw new ApiError(upload.error);
      onProgress?.(upload);
      if (upload.status === 'ready' && (upload.enriched || (until?.(upload) ?? true))) return upload;
      await new Promise((resolve) => setTimeout(resolve, pauseAfter(Date.now() - started)));
    }
  }

  /** The presigned form, for a caller that posts the file itself, to show its progress. */
  const startUpload = (filename: string, size: number, { signal, language, encoding }: Abortable & TextHints = {}) => {
    const headers = language ? { 'accept-language': language } : undefined;
    return json<UploadForm>('POST', `${holder}/uploads`, { filename, size, encoding }, signal, headers);
  };

  /** Posts the file of a form straight to the bucket. */
  async function postFile(
    { url, fields }: UploadForm,
    content: Blob | Uint8Array,
    { signal }: Abortable = {},
  ): Promise<void> {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);
    body.append('file', new Blob([content as BlobPart]));
    const { ok, status } = await fetch(url, { method: 'POST', body, signal });
    if (!ok) throw new ApiError({ code: 'upload_incomplete', message: `The bucket answered ${status}.` }, status);
  }

  /** All three steps: asks for a form, posts the file, and waits until it can be read. */
  async function upload(
    filename: string,
    content: Blob | Uint8Array,
    options: WaitOptions & TextHints = {},
  ): Promise<Upload> {
    const file = new Blob([content as BlobPart]);
    const form = await startUpload(filename, file.size, options);
    await postFile(form, file, options);
    return waitForUpload(form.uploadId, options);
  }

  return {
    upload,
    startUpload,
    postFile,
    waitForUpload,
    original: async (uploadId: string) => (await send('GET', `${pathOf(uploadId)}/file`)).blob(),
    picture: async (uploadId: string, page: number) =>
      (await send('GET', `${pathOf(uploadId)}/pages/${page}/image`)).blob(),
    outline: (uploadId: string) => json<Outline>('GET', `${pathOf(uploadId)}/outline`),
    page: (uploadId: string, page: number) => json<PageView>('GET', `${pathOf(uploadId)}/pages/${page}`),
    words: async (uploadId: string, page: number) =>
      (await json<PageWords>('GET', `${pathOf(uploadId)}/pages/${page}/words`)).words,
    /** Runs document_read. The input may be a model's, as it came: a wrong one gives a result that says what to try. */
    async read(input: unknown = {}, { signal }: Abortable = {}): Promise<ToolResult> {
      return parseToolResult(await (await send('POST', `${holder}/read`, input, signal)).text());
    },
    getUpload: (uploadId: string) => json<Upload>('GET', pathOf(uploadId)),
    listUploads: async () => (await json<{ uploads: Upload[] }>('GET', `${holder}/uploads`)).uploads,
    /** With `draft`, an upload that a turn has attached is kept, and the error's code is `upload_sent`. */
    deleteUpload: async (uploadId: string, { draft = false } = {}): Promise<void> =>
      void (await send('DELETE', pathOf(uploadId) + (draft ? '?draft=true' : ''))),
  };
}
