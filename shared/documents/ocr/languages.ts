// Tesseract has a model for each language. Which are at hand, and which of them share a script.
import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

export const ENGLISH = 'eng';

/** A built package or a bundle has this folder beside the code. A checkout has it at its root, with two of the models. */
export const MODEL_FOLDER = 'ocr-models';
const MODEL_ENDING = '.traineddata.gz';
const PACKAGES = '@tesseract.js-data';

/** Languages by script. The first of each that is at hand stands for its script in a trial. */
const SCRIPTS = [
  'eng deu fra spa ita por pol tur nld ces slk slv hun ron hrv swe dan nor fin est lav lit isl cat sqi vie ind msa',
  'rus ukr bul bel srp mkd kaz kir',
  'chi_sim chi_tra jpn',
  'ara fas urd',
  'hin mar nep',
].map((languages) => languages.split(' '));

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

/** The file of each language's model: those that came with Dogear, and those of any installed language package. */
export function modelFiles(): Map<string, string> {
  const searched = createRequire(import.meta.url).resolve.paths(PACKAGES) ?? [];
  const files = new Map<string, string>();
  const add = (language: string, folder: string) => {
    const file = join(folder, language + MODEL_ENDING);
    // "osd" finds a page's orientation, and reads no text.
    if (language !== 'osd' && !files.has(language) && existsSync(file)) files.set(language, file);
  };
  for (const folder of searched.map((modules) => join(modules, '..', MODEL_FOLDER))) {
    for (const name of namesIn(folder)) add(name.replace(MODEL_ENDING, ''), folder);
  }
  for (const folder of searched.map((modules) => join(modules, PACKAGES))) {
    for (const language of namesIn(folder)) add(language, join(folder, language, '4.0.0_best_int'));
  }
  return files;
}

/** The languages at hand, in one list for each script. Latin comes first. */
export function languagesByScript(): string[][] {
  const installed = [...modelFiles().keys()];
  const alone = installed.filter((language) => !SCRIPTS.flat().includes(language)).map((language) => [language]);
  const shared = SCRIPTS.map((script) => script.filter((language) => installed.includes(language)));
  return [...shared, ...alone].filter((script) => script.length > 0);
}

export const isLatin = (language: string) => SCRIPTS[0]?.includes(language) ?? false;
