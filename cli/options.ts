import { InvalidArgumentError, Option } from 'commander';

export interface StackFlags {
  data: string;
  model?: 'offline' | 'bedrock';
}

export interface CommandFlags extends StackFlags {
  json?: boolean;
}

export const dataOption = () => new Option('--data <dir>', 'the data folder').default('.dogear');

export const modelOption = () =>
  new Option('--model <name>', 'offline, the default, only quotes; bedrock uses your AWS credentials').choices([
    'offline',
    'bedrock',
  ]);

export const jsonOption = () => new Option('--json', 'print JSON, for errors too');

export const wholeNumber =
  (most = Number.MAX_SAFE_INTEGER) =>
  (value: string): number => {
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
    if (Number(value) > most) throw new InvalidArgumentError(`Expected at most ${most}.`);
    return Number(value);
  };

export function pageRange(value: string): { start: number; end: number } {
  const [, start, end = start] = /^(\d+)(?:-(\d+))?$/.exec(value) ?? [];
  if (!start) throw new InvalidArgumentError('Expected a page or a range, such as 7 or 7-9.');
  return { start: Number(start), end: Number(end) };
}

export function jsonValue(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    throw new InvalidArgumentError('Expected JSON, such as {"aggregates":[{"fn":"sum","column":"Amount"}]}.');
  }
}
