import type { AskOptions, Conversation } from '../../client/index.ts';
import { range } from '../../shared/numbers.ts';
import { randomFrom } from '../inputs/random.ts';
import { sentences } from '../inputs/words.ts';
import { type Call, clock } from './calls.ts';
import type { Part } from './server.ts';

/** Takes a whole turn, and gives the moment at which its first token arrived. */
export async function takeTurn(conversation: Conversation, text: string, options?: AskOptions): Promise<number> {
  let firstTokenAt: number | undefined;
  for await (const { type } of conversation.ask(text, options)) if (type === 'text-delta') firstTokenAt ??= clock();
  if (firstTokenAt === undefined) throw new Error('The turn had no reply.');
  return firstTokenAt;
}

/** A Converse history, about 150 tokens a turn. */
export function history(turns: number): object[] {
  const random = randomFrom('history');
  const message = (role: string, length: number) => ({
    role,
    content: [{ text: sentences(length, random).join(' ') }],
  });
  return range(1, turns).flatMap(() => [message('user', 1), message('assistant', 5)]);
}

export function modelCall(calls: readonly Call[], index: number): Call {
  const call = calls[index];
  if (!call) throw new Error(`The turn made only ${calls.length} model calls.`);
  return call;
}

export const beforeTheModel: Part = ({ started }, calls) => ({ started, ended: modelCall(calls, 0).started });

export const betweenModelCalls: Part = (_, calls) => ({
  started: modelCall(calls, 0).ended,
  ended: modelCall(calls, 1).started,
});
