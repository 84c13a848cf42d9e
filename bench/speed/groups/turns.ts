import type { Conversation } from '../../../client/index.ts';
import { pdf } from '../../inputs/documents.ts';
import { randomFrom } from '../../inputs/random.ts';
import { words } from '../../inputs/words.ts';
import type { Group, Row } from '../group.ts';
import { repeat } from '../sample.ts';
import { type Part, restart, type Server, startServer } from '../server.ts';
import { beforeTheModel, history, modelCall, takeTurn } from '../turn.ts';

const CASES = [
  { label: '20 turns, no document', pages: 0 },
  { label: '20 turns, a digest of 50 pages', pages: 50 },
  { label: 'The same, on a cold cache', pages: 50, isCold: true },
];

async function* measureTurns(server: Server, conversation: Conversation, { label, isCold }: (typeof CASES)[number]) {
  const random = randomFrom(label);
  let firstTokenAt = 0;
  const measure = async (part: Part) => {
    if (isCold) await server.order('coolCache');
    return server.measure(async () => {
      firstTokenAt = await takeTurn(conversation, `${words(10, random)}?`);
    }, part);
  };
  const untilFirstToken = async () => {
    let modelMs = 0;
    const sample = await measure(({ started }, calls) => {
      modelMs = modelCall(calls, 0).ended - modelCall(calls, 0).started;
      return { started, ended: firstTokenAt };
    });
    return { ...sample, ms: sample.ms - modelMs };
  };
  yield [`${label}: before the model`, await repeat(() => measure(beforeTheModel))] satisfies Row;
  yield [`${label}: added to the first token`, await repeat(untilFirstToken)] satisfies Row;
}

export const turns: Group = {
  title: 'Turns',
  method: "From the client's request until the model is called, and until the first token, less the model's own time.",
  scales: true,
  async *rows({ workspace, scale }) {
    const builder = await startServer(workspace);
    for (const [index, { pages }] of CASES.entries()) {
      const conversation = builder.client.conversation(`case-${index}`);
      await builder.importHistory(conversation.id, history(20 * scale));
      const files = pages ? [pdf(pages * scale)] : [];
      const attach = await Promise.all(files.map(({ name, bytes }) => conversation.upload(name, bytes)));
      await takeTurn(conversation, 'Hello.', { attach });
    }
    const server = await restart(workspace, builder);
    for (const [index, each] of CASES.entries()) {
      yield* measureTurns(server, server.client.conversation(`case-${index}`), each);
    }
  },
};
