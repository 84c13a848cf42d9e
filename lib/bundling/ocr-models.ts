import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MODEL_FOLDER, modelFiles } from '../../shared/documents/ocr/languages.ts';

/** Puts the model of each language at hand beside the code in this folder. Their packages are five times as large. */
export function copyOcrModels(folder: string): void {
  for (const file of modelFiles().values()) cpSync(file, join(folder, MODEL_FOLDER, basename(file)));
}
