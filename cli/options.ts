import { InvalidArgumentError, Option } from 'commander';
import { MODEL_NAMES, type ModelName } from '../local/stack-options.ts';
import { parseRanges } from '../shared/text/ranges.ts';

export interface StackFlags {
  data: string;
  model?: ModelName;
  app?: string;
  /** A deployment to call in place of the local stack. */
  url?: string;
}

export interface CommandFlags extends StackFlags {
  json?: boolean;
  encoding?: string;
}

export const dataOption = () => new Option('--data <dir>', 'the data folder').default('.dogear');

export const modelOption = () =>
  new Option('--model <name>', 'who answers; offline, the default, only quotes').choices(MODEL_NAMES);

export const appOption = () => new Option('--app <file>', 'a module with your own system prompt, tools and models');

export const urlOption = () => new Option('--url <address>', 'call this deployment, with the token in DOGEAR_TOKEN');

export const encodingOption = () =>
  new Option('--encoding <name>', 'of text files, such as windows-1252; by default their bytes and your locale decide');

export const jsonOption = () => new Option('--json', 'print JSON, for errors too');

export const wholeNumber =
  (most = Number.MAX_SAFE_INTEGER, least = 0) =>
  (value: string): number => {
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
    if (Number(value) < least) throw new InvalidArgumentError(`Expected at least ${least}.`);
    if (Number(value) > most) throw new InvalidArgumentError(`Expected at most ${most}.`);
    return Number(value);
  };

export function dollars(value: string): number {
  if (!/^\d*\.?\d+$/.test(value) || Number(value) === 0)
    throw new InvalidArgumentError('Expected dollars above 0, such as 5 or 0.50.');
  return Number(value);
}

export function pageList(value: string): string {
  if (!parseRanges(value)) throw new InvalidArgumentError('Expected pages, such as 7, 7-9 or 2,7-9.');
  return value;
}

export function jsonValue(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    throw new InvalidArgumentError('Expected JSON, such as {"aggregates":[{"fn":"sum","column":"Amount"}]}.');
  }
}
