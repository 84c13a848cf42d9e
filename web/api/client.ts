import { createClient, type UploadForm } from '../../client/index.ts';
import { createTransport } from '../../client/transport.ts';
import { freshToken } from './local.ts';

const options = { baseUrl: location.origin, token: freshToken };
const { send, json } = createTransport(options);

export const client = createClient(options);

export type ConversationApi = ReturnType<typeof conversationApi>;

/** The typed client's conversation, and the calls that only a page needs. */
export function conversationApi(id: string) {
  const path = `/conversations/${id}`;
  const blobAt = async (route: string) => (await send('GET', `${path}/uploads/${route}`)).blob();
  return {
    ...client.conversation(id),
    startUpload: ({ name, size }: File) => json<UploadForm>('POST', `${path}/uploads`, { filename: name, size }),
    original: (uploadId: string) => blobAt(`${uploadId}/file`),
    picture: (uploadId: string, page: number) => blobAt(`${uploadId}/pages/${page}/image`),
    rate: (messageId: string, value: 1 | -1) =>
      send('PUT', `${path}/messages/${encodeURIComponent(messageId)}/feedback`, { value }),
  };
}
