import type { UploadForm } from '../../client/index.ts';

interface PostOptions {
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** Posts a file to the bucket. `fetch` cannot tell how much of a body has gone. */
export function postFile({ url, fields }: UploadForm, file: File, { signal, onProgress }: PostOptions): Promise<void> {
  signal.throwIfAborted();
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append('file', file);

  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    signal.addEventListener('abort', () => request.abort());
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => {
      if (request.status >= 200 && request.status < 300) resolve();
      else reject(new Error('The upload did not get through.'));
    };
    request.open('POST', url);
    request.send(body);
  });
}
