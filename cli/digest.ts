import { createHash } from 'node:crypto';
import type { Upload } from '../client/index.ts';
import { announcedServer } from '../local/data-folder.ts';
import { VERSION } from '../local/documents/engine.ts';
import { extractAbstract } from '../local/offline/extract.ts';
import { withEngine } from './documents.ts';
import { CommandError } from './failure.ts';
import { type LocalFile, loadFile } from './files.ts';
import type { CommandFlags } from './options.ts';
import { print, printJson } from './terminal.ts';

export async function digest(path: string, flags: CommandFlags): Promise<void> {
  const file = await loadFile(path, flags);
  const needsStack = (flags.model ?? 'offline') !== 'offline' || announcedServer(flags.data);
  const upload = await (needsStack ? describeAsUpload : describeHere)(file, flags);
  if (!upload?.digest) throw new CommandError('usage', 'There is no digest while DOCUMENT_DIGEST_ENABLED is false.');
  if (flags.json) printJson(upload);
  else print(upload.digest.text);
}

function describeHere(file: LocalFile, flags: CommandFlags): Promise<Upload | undefined> {
  return withEngine([file], flags, async (engine, call) => {
    const digest = await engine.digest(file.name, { ...call, abstract: extractAbstract });
    const [entry] = await engine.list();
    return entry && { ...entry, status: 'ready', createdAt: new Date().toISOString(), enriched: true, digest };
  });
}

/** A real model's abstract is billed and kept like any other, so the file takes an upload's way. */
async function describeAsUpload(file: LocalFile, flags: CommandFlags): Promise<Upload | undefined> {
  const [{ inSession }, { uploadOnce }] = await Promise.all([import('./session.ts'), import('./uploads.ts')]);
  return inSession(flags, [file], async ({ client, model }) => {
    // The conversation is named after the content, so that the next command finds the abstract written.
    const hash = createHash('sha256')
      .update(JSON.stringify([model, VERSION, file.name, file.hints]))
      .update(file.bytes);
    const conversation = client.conversation(`file-${hash.digest('hex')}`);
    const [upload] = await uploadOnce(conversation, [file], ({ digest }) => digest?.abstract !== undefined);
    return upload;
  });
}
