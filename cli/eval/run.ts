// Goes through the questions, a conversation at a time, and does whatever the journal still lacks.
import { sha256Of } from '../../shared/store/keys.ts';
import { CommandError } from '../failure.ts';
import { type LocalFile, loadFile } from '../files.ts';
import { usd } from '../table.ts';
import { type Asked, GRADER_CHECKS, type Grade, gradeByModel, gradeByValue } from './grade.ts';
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
  /** The most questions in one conversation. */
  turns: number;
  budgetUsd: number;
  encoding?: string;
  signal: AbortSignal;
  onProgress(line: string): void;
}

/** After this many in a row, the fault is taken to be the model's and not a question's. */
const MOST_FAILURES = 4;

export const keyOf = (...parts: unknown[]): string => sha256Of(JSON.stringify(parts));

export interface Played {
  results: Result[];
  /** How many of the replies with a certain grade the model has graded otherwise. */
  graderMistakes: number;
  /** Why the results are not complete. */
  shortfall?: CommandError;
}

export async function runQuestions(
  questions: readonly Question[],
  { players, journal, turns, budgetUsd, encoding, signal, onProgress }: Run,
): Promise<Played> {
  const results: Result[] = questions.map((question) => ({ ...question }));
  const { services, isOffline } = players.dogear;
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

  async function gradeByModelOnce(question: Asked, reply: string): Promise<Grade | undefined> {
    if (isOffline || question.answer === undefined) return undefined;
    const key = keyOf(question.question, question.answer, reply);
    if (!journal.get(key)?.grade && mayGoOn()) {
      journal.add({ key, ...(await gradeByModel(services, question, reply, signal)) });
      if (signal.aborted) mayGoOn();
    }
    return journal.get(key)?.grade;
  }

  /** No other call comes between a conversation's turns, since a local server may cache only its last prompt. */
  async function converse(way: Way, file: LocalFile, asked: readonly Keyed[]): Promise<void> {
    const ask = players[way].converse(file, signal);
    for (const { result, key } of asked) {
      const outcome = await outcomeOf(result, keyOf(way, key), ask);
      if (!outcome) continue;
      const grade = outcome.kind === 'answer' ? gradeByValue(result, outcome.text, isOffline) : undefined;
      result[way] = { outcome, grade };
      const verdict = outcome.kind === 'answer' && !grade ? 'answered' : verdictOf(result[way]);
      const count = `${++done} of ${WAYS.length * results.length} answers, ${usd(journal.spentUsd())} spent`;
      if (!stop) onProgress(`${count}. Line ${result.line}, ${WAY_NAMES[way]}: ${verdict}`);
    }
    for (const { result } of asked) {
      const attempt = result[way];
      if (attempt?.outcome.kind === 'answer') attempt.grade ??= await gradeByModelOnce(result, attempt.outcome.text);
    }
  }

  onProgress(`Asking each question both ways, with ${services.chatModel().profile.id}.`);
  // Once the run has to stop, the loop still gathers what earlier runs have left.
  for (const path of new Set(results.map((result) => result.path))) {
    const about = results.filter((result) => result.path === path);
    const file = await loadFile(path, { encoding }).catch((error) => {
      if (error instanceof CommandError) return error;
      throw error;
    });
    if (file instanceof CommandError) {
      failure = file;
      done += WAYS.length * about.length;
      for (const result of about) result.dogear = { outcome: { kind: 'failed', cause: 'file', message: file.message } };
      continue;
    }
    const asked = withKeys(about, file);
    for (let start = 0; start < asked.length; start += turns)
      for (const way of WAYS) await converse(way, file, asked.slice(start, start + turns));
  }
  let graderMistakes = 0;
  if (results.some((result) => WAYS.some((way) => result[way]?.grade?.by === 'model'))) {
    for (const check of GRADER_CHECKS)
      if ((await gradeByModelOnce(check, check.reply))?.isRight === !check.isRight) graderMistakes++;
  }
  return { results, graderMistakes, shortfall: stop ?? failure };
}

interface Keyed {
  result: Result;
  key: string;
}

/** A question keeps its key when others are added or moved, and one that is asked twice has two. */
function withKeys(about: readonly Result[], { name, bytes }: LocalFile): Keyed[] {
  const content = sha256Of(bytes);
  const timesAsked = new Map<string, number>();
  return about.map((result) => {
    const time = (timesAsked.get(result.question) ?? 0) + 1;
    timesAsked.set(result.question, time);
    return { result, key: keyOf(name, content, result.question, time) };
  });
}

export function verdictOf(attempt?: Attempt): string {
  if (!attempt) return 'not asked yet';
  const { outcome, grade } = attempt;
  if (outcome.kind === 'failed') return `failed (${outcome.message})`;
  if (outcome.kind === 'too long') return "the document does not fit the model's window";
  if (!grade) return 'not graded';
  return `${grade.isRight ? 'right' : 'wrong'} (${grade.by === 'value' ? 'by value' : 'model-graded'})`;
}
