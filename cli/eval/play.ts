// Sets up a run: its folder, its journal and a player for each way. The cost benchmark starts here too.
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { FolderInUseError, holdDataFolder } from '../../local/data-folder.ts';
import { createPrivateFolder } from '../../local/private-folder.ts';
import { Resources } from '../../local/resources.ts';
import type { Parsers } from '../../shared/documents/types.ts';
import { CommandError } from '../failure.ts';
import type { CommandFlags } from '../options.ts';
import { settingsOfEnvironment } from '../start.ts';
import { openJournal } from './journal.ts';
import { type Player, type Script, startPlayer, WAYS, type Way } from './player.ts';
import type { Question } from './questions.ts';
import { keyOf, type Run, runQuestions } from './run.ts';

export interface PlayFlags extends Pick<CommandFlags, 'model' | 'app' | 'encoding'> {
  out: string;
  turns: number;
  budget?: number;
}

interface Surroundings extends Partial<Pick<Run, 'signal' | 'onProgress'>> {
  parsers: Parsers;
  script?: Script;
}

export async function playBothWays(
  questions: readonly Question[],
  flags: PlayFlags,
  { parsers, script, signal = new AbortController().signal, onProgress = () => {} }: Surroundings,
) {
  const resources = new Resources();
  try {
    const scratch = resources.keep(await holdScratchFolder(flags.out));
    const start = async (way: Way) =>
      resources.keep(await startPlayer(way, { ...flags, data: join(scratch.path, way) }, parsers, script));
    const players = { dogear: await start('dogear'), resent: await start('resent') };
    const { isOffline, services } = players.dogear;
    const journal = openJournal(join(flags.out, 'answers.jsonl'), await setupOf(players.dogear, flags));
    const played = await runQuestions(questions, {
      players,
      journal,
      turns: flags.turns,
      budgetUsd: flags.budget ?? (isOffline ? Infinity : settingsOfEnvironment().USER_DAILY_USD),
      encoding: flags.encoding,
      signal,
      onProgress,
    });
    return { ...played, model: services.chatModel().profile.id, isOffline, spentUsd: journal.spentUsd() };
  } finally {
    await resources.close();
  }
}

/** Where the run's conversations live until it ends. What a killed run has left there goes first. */
async function holdScratchFolder(out: string) {
  createPrivateFolder(out);
  const path = join(out, '.eval-conversations');
  const lock = await holdDataFolder(path).catch((error) => {
    if (!(error instanceof FolderInUseError)) throw error;
    throw new CommandError('usage', `Another evaluation is running in ${out}. Wait for it, or pick another --out.`);
  });
  const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await Promise.all(WAYS.map((way) => remove(join(path, way))));
  return { path, close: () => lock.close().then(() => remove(path)) };
}

/** Answers are taken from an earlier run only where all this is the same. */
async function setupOf({ services }: Player, { model = 'offline', app, encoding, turns }: PlayFlags): Promise<string> {
  const module = app && (await readFile(app, 'utf8'));
  return keyOf(model, services.chatModel().profile, services.settings, module, encoding, turns).slice(0, 16);
}
