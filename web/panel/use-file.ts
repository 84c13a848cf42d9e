import useSWRImmutable from 'swr/immutable';
import type { Upload } from '../../client/index.ts';
import { client } from '../api/client.ts';
import { codeOf } from '../api/failure.ts';
import { useFileScope } from '../chat/scope.ts';
import type { Holder } from '../session/session.ts';

type Call<Data> = (api: Holder['api']) => Promise<Data>;

/** Calls the API about a file. Where that fails since another tab has deleted the file, the whole page learns of it. */
export function useFileCall(uploadId: string) {
  const { holder, uploads } = useFileScope();
  const libraryId = uploads.get(uploadId)?.libraryId;
  return async <Data>(call: Call<Data>): Promise<Data> => {
    try {
      return await call(libraryId ? client.library(libraryId) : holder.api);
    } catch (error) {
      if (codeOf(error) === 'not_found') await holder.refresh();
      throw error;
    }
  };
}

function useFileData<Data>(uploadId: string, key: unknown[] | false, load: Call<Data>) {
  const call = useFileCall(uploadId);
  return useSWRImmutable(key, () => call(load));
}

// OCR can change the outline and a page's text while they are open.
export const useOutline = ({ uploadId, pagesAwaitingOcr }: Upload) =>
  useFileData(uploadId, ['outline', uploadId, pagesAwaitingOcr], (api) => api.outline(uploadId));

export const usePage = ({ uploadId, pagesAwaitingOcr }: Upload, page: number) =>
  useFileData(uploadId, ['page', uploadId, page, pagesAwaitingOcr], (api) => api.page(uploadId, page));

export const usePicture = ({ uploadId }: Upload, page: number) =>
  useFileData(uploadId, ['picture', uploadId, page], (api) => api.picture(uploadId, page));

export const useWords = ({ uploadId }: Upload, page: number, isWanted: boolean) =>
  useFileData(uploadId, isWanted && ['words', uploadId, page], (api) => api.words(uploadId, page));
