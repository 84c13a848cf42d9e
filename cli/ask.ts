import { existsSync } from 'node:fs';
import type { Conversation } from '../client/index.ts';
import { LIMITS } from '../shared/limits.ts';
import { CommandError } from './failure.ts';
import { loadFile } from './files.ts';
import type { CommandFlags } from './options.ts';
import { followReply } from './reply.ts';
import { inSession } from './session.ts';
import { print, printJson } from './terminal.ts';
import { uploadOnce } from './uploads.ts';

export async function ask(words: string[], flags: CommandFlags & { conversation?: string }): Promise<void> {
  const [paths, question = ''] = [words.slice(0, -1), words.at(-1)];
  const lacksFile = paths.length === 0 && flags.conversation === undefined;
  const lacksQuestion = question.trim() === '' || (question.includes('.') && existsSync(question));
  if (lacksFile || lacksQuestion) {
    throw new CommandError('usage', 'Name files, then a question: dogear ask report.pdf "What was the revenue?"');
  }
  if (paths.length > LIMITS.filesPerMessage) {
    throw new CommandError('file', `A question takes at most ${LIMITS.filesPerMessage} files. Name fewer.`);
  }
  const files = await Promise.all(paths.map((path) => loadFile(path, flags)));

  await inSession(flags, files, async ({ client }) => {
    const conversation = client.conversation(flags.conversation);
    const attach = await uploadOnce(conversation, files);
    const uploads = await conversation.listUploads();
    const reply = await stopOnInterrupt(conversation, () =>
      followReply(conversation.ask(question, { attach }), uploads, flags.json ? () => {} : print),
    );
    if (flags.json) printJson({ conversation: conversation.id, ...reply });
  });
}

/** A process that died of Ctrl+C would leave its conversation locked until the lease ran out. */
async function stopOnInterrupt<Result>(conversation: Conversation, turn: () => Promise<Result>): Promise<Result> {
  let stopping: Promise<void> | undefined;
  const stop = () => {
    // If the server is gone, the turn's own stream says so.
    stopping = conversation.stop().catch(() => {});
  };
  // Not `once`: under npx, one Ctrl+C arrives twice.
  process.on('SIGINT', stop);
  try {
    return await turn();
  } finally {
    await stopping;
    process.off('SIGINT', stop);
  }
}
