// Goes through the questions, file by file, and does whatever the journal still lacks.
import { createHash } from 'node:crypto';
import { CommandError } from '../failure.ts';
import { loadFile } from '../files.ts';
import { usd } from '../table.ts';
import { remark } from '../terminal.ts';
import { type Grade, gradeByModel, gradeByValue } from './grade.ts';
import type { Journal } from './journal.ts';
import { type Ask, type Outcome, type Player, WAY_NAMES, WAYS, type Way } from './player.ts';
import type { Question } from './questions.ts';

export interface Attempt {
  outcome: Outcome;
  grade?: Grade;
}

/** A way is missing where the run stopped before it. */
export type Result = Question & Partial<Record<Way, Attempt>>;

export interface Run {
  players: Record<Way, Player>;
  journal: Journal;
  budgetUsd: number;
  encoding?: string;
  signal: AbortSignal;
}

/** After this many in a row, the fault is taken to be the model's and not a question's. */
const MOST_FAILURES = 4;

export const keyOf = (...parts: unknown[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/** `shortfall` says why the results are not complete. */
export async function runQuestions(
  questions: readonly Question[],
  { players, journal, budgetUsd, encoding, signal }: Run,
): Promise<{ results: Result[]; shortfall?: CommandError }> {
  const results: Result[] = questions.map((question) => ({ ...question }));
  let stop: CommandError | undefined;
  let failure: CommandError | undefined;
  let [done, failuresInARow] = [0, 0];

  function mayGoOn(): boolean {
    if (signal.aborted) stop ??= new CommandError('stopped', 'Stopped. Run the same command to go on.');
    if (journal.spentUsd() >= budgetUsd)
      stop ??= new CommandError('model', `The budget of $${budgetUsd} is spent. Give a higher --budget to go on.`);
    if (failuresInARow >= MOST_FAILURES) stop ??= failure;
    return !stop;
  }

  async function outcomeOf({ question, line, file }: Question, key: string, ask: Ask): Promise<Outcome | undefined> {
    const kept = journal.get(key)?.outcome;
    if (kept && kept.kind !== 'failed') return kept;
    if (!mayGoOn()) return undefined;
    const { outcome, spentUsd } = await ask(question);
    journal.add({ key, outcome, spentUsd });
    if (outcome.kind !== 'failed') failuresInARow = 0;
    else if (signal.aborted && !mayGoOn()) return undefined;
    else {
      if (outcome.cause === 'model') failuresInARow++;
      failure = new CommandError(outcome.cause, `Line ${line}, ${file}: ${outcome.message}`);
    }
    return outcome;
  }

  async function gradeOf(question: Question, reply: string): Promise<Grade | undefined> {
    const { services, isOffline } = players.dogear;
    const byValue = gradeByValue(question, reply, isOffline);
    if (byValue || isOffline || question.answer === undefined) return byValue;
    const key = keyOf(question.question, question.answer, reply);
    if (!journal.get(key)?.grade && mayGoOn()) {
      journal.add({ key, ...(await gradeByModel(services, question, reply, signal)) });
      if (signal.aborted) mayGoOn();
    }
    return journal.get(key)?.grade;
  }

  // Once the run has to stop, the loop still gathers what earlier runs have left.
  for (const path of new Set(results.map((result) => result.path))) {
    const about = results.filter((result) => result.path === path);
    const file = await loadFile(path, { encoding }).catch((error) => {
      if (error instanceof CommandError) return error;
      throw error;
    });
    if (file instanceof CommandError) {
      failure = file;
      for (const result of about) result.dogear = { outcome: { kind: 'failed', cause: 'file', message: file.message } };
      continue;
    }
    const content = createHash('sha256').update(file.bytes).digest('hex');
    const asks = { dogear: players.dogear.about(file, signal), resent: players.resent.about(file, signal) };
    const timesAsked = new Map<string, number>();
    for (const result of about) {
      const time = (timesAsked.get(result.question) ?? 0) + 1;
      timesAsked.set(result.question, time);
      for (const way of WAYS) {
        const key = keyOf(way, file.name, content, result.question, time);
        const outcome = await outcomeOf(result, key, asks[way]);
        const grade = outcome?.kind === 'answer' ? await gradeOf(result, outcome.text) : undefined;
        result[way] = outcome && { outcome, grade };
      }
      if (!stop) remark(`${++done} of ${results.length}, ${usd(journal.spentUsd())} spent. ${progressOf(result)}`);
    }
  }
  return { results, shortfall: stop ?? failure };
}

const progressOf = (result: Result): string =>
  `Line ${result.line}: ${WAYS.map((way) => `${WAY_NAMES[way]}: ${verdictOf(result[way])}`).join('; ')}`;

export function verdictOf(attempt?: Attempt): string {
  if (!attempt) return 'not asked yet';
  const { outcome, grade } = attempt;
  if (outcome.kind === 'failed') return `failed (${outcome.message})`;
  if (outcome.kind === 'too long') return "the document does not fit the model's window";
  if (!grade) return 'not graded';
  return `${grade.isRight ? 'right' : 'wrong'} (${grade.by === 'value' ? 'by value' : 'model-graded'})`;
}
