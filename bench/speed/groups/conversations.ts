import { range } from '../../../shared/numbers.ts';
import { markdown, pdf } from '../../inputs/documents.ts';
import type { Group } from '../group.ts';
import { repeat } from '../sample.ts';
import { startServer } from '../server.ts';
import { history } from '../turn.ts';

export const conversations: Group = {
  title: 'Listing, import and deletion',
  method: 'Whole HTTP calls.',
  scales: true,
  async *rows({ workspace, scale }) {
    const server = await startServer(workspace);
    const { client } = server;
    const [messages, note, report] = [history(20 * scale), markdown(1), pdf(10 * scale)];
    const timed = (work: () => Promise<unknown>) => repeat(() => server.measure(work));
    async function imported(turns = messages) {
      const conversation = client.conversation();
      await server.importHistory(conversation.id, turns);
      return conversation;
    }

    for (const _ of range(1, 20 * scale)) await imported(history(1));
    yield ['List 20 conversations', await timed(() => client.listConversations())];

    const conversation = await imported();
    for (const _ of range(1, 5 * scale)) await conversation.upload(note.name, note.bytes);
    yield ['List 5 uploads', await timed(conversation.listUploads)];
    yield ['Messages of 20 turns', await timed(() => conversation.messages())];
    yield ['Context of 20 turns', await timed(conversation.context)];
    yield ['Ledger of 20 turns', await timed(conversation.ledger)];
    yield ['Import 20 turns', await timed(() => imported())];

    async function deleteUpload() {
      const { uploadId } = await conversation.upload(report.name, report.bytes);
      return server.measure(() => conversation.deleteUpload(uploadId));
    }
    yield ['Delete a PDF of 10 pages', await repeat(deleteUpload)];
    yield ['Delete a conversation of 20 turns', await repeat(async () => server.measure((await imported()).delete))];
  },
};
