// `npm run bench:cost`: what a conversation about each document costs, with no labels and no model.
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { z } from 'zod';
import { createParsers } from '../shared/documents/pool/parsers.ts';
import { type Compared, compareOn } from './cost/compare.ts';
import { reportOf } from './cost/report.ts';
import { docx, markdown, pdf, pptx } from './inputs/documents.ts';

const optionsSchema = z.object({
  turns: z.coerce.number().int().min(1),
  cold: z.coerce.number().min(0).max(1),
  seed: z.string(),
});

const generated = () => [pdf(4), pdf(12), pdf(50), pdf(200), docx(30), pptx(40), markdown(10)];

function pathsIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => !/(^|[\\/])\./.test(path));
  return paths.map((path) => join(folder, path)).filter((path) => statSync(path).isFile());
}

async function run(folder: string | undefined, flags: unknown): Promise<void> {
  const { data: options, error } = optionsSchema.safeParse(flags);
  if (error) throw new Error(z.prettifyError(error));
  const documents = folder ?? mkdtempSync(join(tmpdir(), 'dogear-documents-'));
  const parsers = createParsers();
  try {
    if (folder === undefined) for (const { name, bytes } of generated()) writeFileSync(join(documents, name), bytes);
    const compared: Compared[] = [];
    for (const path of pathsIn(documents).sort()) compared.push(await compareOn(path, options, parsers));
    console.log(reportOf(compared));
  } finally {
    await parsers.close();
    if (folder === undefined) rmSync(documents, { recursive: true });
  }
}

await program
  .name('npm run bench:cost --')
  .description("Dogear's settings are read from the environment.")
  .argument('[folder]', 'of documents; by default, generated ones')
  .option('--turns <number>', 'questions about each document', '8')
  .option('--cold <share>', 'of the pauses between turns that outlast the prompt cache', '0.3')
  .option('--seed <text>', 'of the questions and the pauses', '1')
  .action(run)
  .parseAsync()
  .catch((error) => program.error(error.message));
