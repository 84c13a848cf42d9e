// `dogear eval`: the same questions with Dogear and with documents resent whole, side by side.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createParsers } from '../../shared/documents/pool/parsers.ts';
import { alignRight } from '../table.ts';
import { print, printJson, remark } from '../terminal.ts';
import { pageOf } from './page.ts';
import { type PlayFlags, playBothWays } from './play.ts';
import { readQuestions } from './questions.ts';
import { compareWays, notesOf, type Summary, tableOf } from './summary.ts';

export async function evaluate(path: string, flags: PlayFlags & { json?: boolean }): Promise<void> {
  const questions = await readQuestions(path);
  const parsers = createParsers();
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  // Not `once`: under npx, one Ctrl+C arrives twice.
  process.on('SIGINT', interrupt);
  try {
    const surroundings = { parsers, signal: interrupted.signal, onProgress: remark };
    const { results, shortfall, ...run } = await playBothWays(questions, flags, surroundings);
    const summary = { ...run, ...compareWays(results) };
    const report = join(flags.out, 'report.html');
    await writeFile(report, await pageOf(summary, results, parsers));
    if (!flags.json) print(`${textOf(summary)}\n\nEvery answer, beside the pages that it cites: ${report}`);
    if (shortfall) throw shortfall;
    if (flags.json) printJson({ ...summary, report });
  } finally {
    await parsers.close();
    process.off('SIGINT', interrupt);
  }
}

function textOf(summary: Summary): string {
  const rows = tableOf(summary);
  const width = Math.max(...rows.map(([label = '']) => label.length));
  const lines = alignRight(rows.map(([label = '', ...cells]) => [label.padEnd(width), ...cells]));
  return [...lines.map((cells) => cells.join('   ')), '', ...notesOf(summary)].join('\n');
}
