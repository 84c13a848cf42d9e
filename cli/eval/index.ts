// `dogear eval`: the same questions with Dogear and with documents resent whole, side by side.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FolderInUseError, holdDataFolder } from '../../local/data-folder.ts';
import { createPrivateFolder } from '../../local/private-folder.ts';
import { Resources } from '../../local/resources.ts';
import { createParsers } from '../../shared/documents/pool/parsers.ts';
import { CommandError } from '../failure.ts';
import type { CommandFlags } from '../options.ts';
import { settingsOfEnvironment } from '../start.ts';
import { alignRight } from '../table.ts';
import { print, printJson } from '../terminal.ts';
import { openJournal } from './journal.ts';
import { pageOf } from './page.ts';
import { type Player, startPlayer, WAYS, type Way } from './player.ts';
import { readQuestions } from './questions.ts';
import { keyOf, runQuestions } from './run.ts';
import { notesOf, type Summary, summarize, tableOf } from './summary.ts';

type EvalFlags = Omit<CommandFlags, 'data'> & { out: string; budget?: number };

export async function evaluate(path: string, flags: EvalFlags): Promise<void> {
  const questions = await readQuestions(path);
  const resources = new Resources();
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  // Not `once`: under npx, one Ctrl+C arrives twice.
  process.on('SIGINT', interrupt);
  try {
    const scratch = resources.keep(await holdScratchFolder(flags.out));
    const parsers = resources.keep(createParsers());
    const start = async (way: Way) =>
      resources.keep(await startPlayer(way, { ...flags, data: join(scratch.path, way) }, parsers));
    const players = { dogear: await start('dogear'), resent: await start('resent') };
    const { isOffline, services } = players.dogear;
    const journal = openJournal(join(flags.out, 'answers.jsonl'), await setupOf(players.dogear, flags));
    const { results, shortfall } = await runQuestions(questions, {
      players,
      journal,
      budgetUsd: flags.budget ?? (isOffline ? Infinity : settingsOfEnvironment().USER_DAILY_USD),
      encoding: flags.encoding,
      signal: interrupted.signal,
    });

    const model = services.chatModel().profile.id;
    const summary = summarize(results, { model, isOffline, spentUsd: journal.spentUsd() });
    const report = join(flags.out, 'report.html');
    await writeFile(report, await pageOf(summary, results, parsers));
    if (!flags.json) print(`${textOf(summary)}\n\nEvery answer, beside the pages that it cites: ${report}`);
    if (shortfall) throw shortfall;
    if (flags.json) printJson({ ...summary, report });
  } finally {
    await resources.close();
    process.off('SIGINT', interrupt);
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
async function setupOf({ services }: Player, { model = 'offline', app, encoding }: EvalFlags): Promise<string> {
  const module = app && (await readFile(app, 'utf8'));
  return keyOf(model, services.chatModel().profile, services.settings, module, encoding).slice(0, 16);
}

function textOf(summary: Summary): string {
  const rows = tableOf(summary);
  const width = Math.max(...rows.map(([label = '']) => label.length));
  const lines = alignRight(rows.map(([label = '', ...cells]) => [label.padEnd(width), ...cells]));
  return [...lines.map((cells) => cells.join('   ')), '', ...notesOf(summary)].join('\n');
}
