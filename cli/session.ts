import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, createClient } from '../client/index.ts';
import { announcedServer, FolderInUseError } from '../local/data-folder.ts';
import { createParsers } from '../shared/documents/pool/parsers.ts';
import type { Parsers } from '../shared/documents/types.ts';
import { CommandError } from './failure.ts';
import type { LocalFile } from './files.ts';
import type { StackFlags } from './options.ts';
import { remark } from './terminal.ts';

const USER = 'cli';
const RETRY_MS = 200;

export interface Session {
  client: Client;
  model: string;
  close(): Promise<void>;
}

/**
 * Runs `work` against the server that holds the data folder, or else against a stack in this process.
 * The first of the files, which `work` is likely to upload, gets a head start.
 */
export async function inSession<Result>(
  flags: StackFlags,
  [first]: LocalFile[],
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  if (flags.url !== undefined) return work(deployment(flags.url, flags));
  const parsers = first && !announcedServer(flags.data) ? withHeadStart(createParsers(), first) : createParsers();
  try {
    const session = await connect(flags, parsers);
    return await work(session).finally(session.close);
  } finally {
    await parsers.close();
  }
}

/** Parses the file while this process is still loading the stack, which takes about as long. */
function withHeadStart(parsers: Parsers, file: LocalFile): Parsers {
  const parsed = parsers.parse(file.bytes, file.name, file.hints);
  // Its failure is for the upload's handler to report, once it asks.
  parsed.catch(() => {});
  const isFile = (bytes: Uint8Array, name: string) => name === file.name && Buffer.compare(bytes, file.bytes) === 0;
  return {
    ...parsers,
    parse: (bytes, name, hints) => (isFile(bytes, name) ? parsed : parsers.parse(bytes, name, hints)),
  };
}

async function connect(flags: StackFlags, parsers: Parsers): Promise<Session> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await ownStack(flags, parsers);
    } catch (error) {
      if (!(error instanceof FolderInUseError)) throw error;
    }
    const url = announcedServer(flags.data);
    if (url) return runningServer(url, flags);
    if (attempt === 0) remark(`Waiting for another dogear command to finish with ${flags.data}.`);
    await sleep(RETRY_MS);
  }
}

async function ownStack(flags: StackFlags, parsers: Parsers): Promise<Session> {
  const { startStack } = await import('./start.ts');
  // A command ends too soon to finish what others left, and each broken-off try would count against that upload.
  const stack = await startStack(flags, { parsers, resume: false, ignoresIssuer: true });
  return {
    client: createClient({ baseUrl: stack.url, token: await stack.tokenFor(USER) }),
    model: flags.model ?? 'offline',
    close: () => stack.turnsEnded().then(stack.close),
  };
}

function deployment(baseUrl: string, { model }: StackFlags): Session {
  const token = process.env.DOGEAR_TOKEN;
  if (!token) throw new CommandError('usage', '--url needs your token in DOGEAR_TOKEN.');
  if (model) throw new CommandError('usage', 'A deployment has its own models, so --url takes no --model.');
  return { client: createClient({ baseUrl, token }), model: 'deployed', close: async () => {} };
}

async function runningServer(baseUrl: string, flags: StackFlags): Promise<Session> {
  const local = async (route: string, init?: RequestInit) => (await fetch(`${baseUrl}/local/${route}`, init)).json();
  const { model } = await local('info');
  if (flags.model && flags.model !== model) {
    const advice = 'Stop it, or pick another folder with --data.';
    throw new CommandError('usage', `The server that holds ${flags.data} runs with --model ${model}. ${advice}`);
  }
  const { token, error } = await local('token', { method: 'POST', body: JSON.stringify({ user: USER }) });
  if (error) throw new CommandError('usage', `${error.message} Stop it, or pick another folder with --data.`);
  return { client: createClient({ baseUrl, token }), model, close: async () => {} };
}
