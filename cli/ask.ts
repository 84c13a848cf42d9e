import { existsSync } from 'node:fs';
import type { Chunk, Upload } from '../client/index.ts';
import { citationsIn, plainLine } from './citations.ts';
import { CommandError } from './failure.ts';
import { loadFile } from './files.ts';
import type { CommandFlags } from './options.ts';
import { inSession } from './session.ts';
import { print, printJson } from './terminal.ts';
import { uploadFile } from './uploads.ts';

export async function ask(words: string[], flags: CommandFlags & { conversation?: string }): Promise<void> {
  const [paths, question = ''] = [words.slice(0, -1), words.at(-1)];
  const lacksFile = paths.length === 0 && flags.conversation === undefined;
  if (lacksFile || question.trim() === '' || (question.includes('.') && existsSync(question))) {
    throw new CommandError('usage', 'Name files, then a question: dogear ask report.pdf "What was the revenue?"');
  }
  const files = await Promise.all(paths.map(loadFile));

  await inSession(flags, files, async ({ client }) => {
    const conversation = client.conversation(flags.conversation);
    const attach: Upload[] = [];
    for (const file of files) attach.push(await uploadFile(conversation, file));
    const uploads = await conversation.listUploads();

    const reply: string[] = [];
    for await (const line of linesOf(conversation.ask(question, { attach }))) {
      reply.push(line);
      if (!flags.json) print(plainLine(line, uploads));
    }
    if (!flags.json) return;
    const answer = reply.map((line) => plainLine(line, uploads)).join('\n');
    printJson({ conversation: conversation.id, answer, citations: citationsIn(reply.join('\n'), uploads) });
  });
}

/** A reply line by line, since a citation may be split over any number of deltas. */
async function* linesOf(chunks: AsyncIterable<Chunk>): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') pending += chunk.delta;
    if (chunk.type === 'text-end' && pending) pending += '\n';
    const lines = pending.split('\n');
    pending = lines.pop() ?? '';
    yield* lines;
  }
  if (pending) yield pending;
}
