import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { causeOf } from '../../local/documents/files.ts';
import { CommandError } from '../failure.ts';

export interface Question {
  line: number;
  /** As the line names it. */
  file: string;
  path: string;
  question: string;
  answer?: string;
  /** Where the evidence is. It is empty where that is not known. */
  pages: number[];
}

const text = (error: string) => z.string(error).trim().min(1, error);
const PAGES = 'must be a list of page numbers from 1, such as [7, 8]';

const lineSchema = z.object(
  {
    file: text('must be the path of a document'),
    question: text('must be some text'),
    answer: z.union([z.string(), z.number(), z.boolean()], 'must be text, a number, true or false').nullish(),
    pages: z.array(z.int(PAGES).min(1, PAGES), PAGES).nullish(),
  },
  'Expected an object such as {"file": "report.pdf", "question": "What was the revenue?"}',
);

/** Checks every line and every document's path, so that no mistake comes to light after money is spent. */
export async function readQuestions(path: string): Promise<Question[]> {
  const bytes = await readFile(path).catch((error) => {
    throw new CommandError('file', `${path}: ${causeOf(error)}`);
  });
  const questions: Question[] = [];
  for (const [index, source] of linesOf(bytes, path).entries()) {
    if (source.trim() === '') continue;
    const place = `${path}, line ${index + 1}`;
    const { file, question, answer, pages } = parseLine(source, place);
    const document = resolve(dirname(path), file);
    const problem = await stat(document).then((found) => (found.isFile() ? undefined : 'It is not a file.'), causeOf);
    if (problem) throw new CommandError('file', `${place}: ${document}: ${problem}`);
    const known = String(answer ?? '').trim() || undefined;
    questions.push({ line: index + 1, file, path: document, question, answer: known, pages: pages ?? [] });
  }
  if (questions.length === 0) throw new CommandError('usage', `${path} holds no questions.`);
  return questions;
}

function linesOf(bytes: Uint8Array, path: string): string[] {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).split('\n');
  } catch {
    throw new CommandError('usage', `${path} is not UTF-8 text. Save it as UTF-8, with a JSON object on each line.`);
  }
}

function parseLine(source: string, place: string): z.output<typeof lineSchema> {
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch {
    throw new CommandError('usage', `${place}: This is not JSON. Each line must hold one whole object.`);
  }
  const { data, error } = lineSchema.safeParse(value);
  if (data) return data;
  const problems = error.issues.map(({ path: [field], message }) =>
    field ? `"${String(field)}" ${message}` : message,
  );
  throw new CommandError('usage', `${place}: ${[...new Set(problems)].join(', and ')}.`);
}
