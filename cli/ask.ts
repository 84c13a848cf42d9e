import { existsSync } from 'node:fs';
import type { Client, Conversation, Upload } from '../client/index.ts';
import { LIMITS } from '../shared/limits.ts';
import { CommandError } from './failure.ts';
import { loadFile } from './files.ts';
import { libraryNamed } from './library.ts';
import type { CommandFlags } from './options.ts';
import { followReply } from './reply.ts';
import { inSession } from './session.ts';
import { print, printJson } from './terminal.ts';
import { unlessNew, uploadOnce } from './uploads.ts';

export async function ask(
  words: string[],
  flags: CommandFlags & { conversation?: string; library?: string[] },
): Promise<void> {
  const [paths, question = ''] = [words.slice(0, -1), words.at(-1)];
  const lacksFile = paths.length === 0 && flags.conversation === undefined && !flags.library;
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
    const libraries =
      flags.library && (await Promise.all(flags.library.map(async (name) => (await libraryNamed(client, name)).id)));
    const attach = await uploadOnce(conversation, files);
    const uploads = await citableIn(client, conversation, libraries);
    const reply = await stopOnInterrupt(conversation, () =>
      followReply(conversation.ask(question, { attach, libraries }), uploads, flags.json ? () => {} : print),
    );
    if (flags.json) printJson({ conversation: conversation.id, ...reply });
  });
}

/** The files that a reply may cite: the conversation's own, and those of the libraries that it has or is about to pick. */
async function citableIn(client: Client, conversation: Conversation, picked?: string[]): Promise<Upload[]> {
  const defaults = async () => (await client.listLibraries()).flatMap(({ id, isDefault }) => (isDefault ? id : []));
  const ids = picked ?? (await unlessNew(conversation.messages()))?.libraries ?? (await defaults());
  const lists = [unlessNew(conversation.listUploads()), ...ids.map((id) => client.library(id).listUploads())];
  return (await Promise.all(lists)).flatMap((uploads) => uploads ?? []);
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
