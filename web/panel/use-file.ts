import useSWRImmutable from 'swr/immutable';
import type { Conversation, Upload } from '../../client/index.ts';
import { codeOf } from '../api/failure.ts';
import { useScope } from '../chat/scope.ts';

/** Calls the API about a file. Where that fails since another tab has deleted the file, the whole page learns of it. */
export function useFileCall() {
  const { api, refresh } = useScope().session;
  return async <Data>(call: (api: Conversation) => Promise<Data>): Promise<Data> => {
    try {
      return await call(api);
    } catch (error) {
      if (codeOf(error) === 'not_found') await refresh();
      throw error;
    }
  };
}

function useFileData<Data>(key: unknown[] | false, load: (api: Conversation) => Promise<Data>) {
  const call = useFileCall();
  return useSWRImmutable(key, () => call(load));
}

// OCR can change the outline and a page's text while they are open.
export const useOutline = ({ uploadId, pagesAwaitingOcr }: Upload) =>
  useFileData(['outline', uploadId, pagesAwaitingOcr], (api) => api.outline(uploadId));

export const usePage = ({ uploadId, pagesAwaitingOcr }: Upload, page: number) =>
  useFileData(['page', uploadId, page, pagesAwaitingOcr], (api) => api.page(uploadId, page));

export const usePicture = ({ uploadId }: Upload, page: number) =>
  useFileData(['picture', uploadId, page], (api) => api.picture(uploadId, page));

export const useWords = ({ uploadId }: Upload, page: number, isWanted: boolean) =>
  useFileData(isWanted && ['words', uploadId, page], (api) => api.words(uploadId, page));
