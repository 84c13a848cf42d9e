import type { Client, LedgerView } from '../client/index.ts';
import { sumOf } from '../shared/numbers.ts';
import { CommandError } from './failure.ts';
import type { CommandFlags } from './options.ts';
import { inSession } from './session.ts';
import { alignRight, count, usd } from './table.ts';
import { print, printJson } from './terminal.ts';

const TOKENS = ['inputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'outputTokens'] as const;
const HEADINGS = ['turn', 'calls', 'uncached', 'cache read', 'cache write', 'output', 'cost', 'if resent'];

export async function ledger(id: string | undefined, flags: CommandFlags): Promise<void> {
  await inSession(flags, [], async ({ client }) => {
    const conversation = client.conversation(id ?? (await latestConversation(client)));
    const view = await conversation.ledger();
    if (flags.json) printJson({ conversation: conversation.id, ...view });
    else print(`Conversation ${conversation.id}\n\n${tableOf(view)}`);
  });
}

async function latestConversation(client: Client, cursor?: string): Promise<string> {
  const { conversations, nextCursor } = await client.listConversations(cursor);
  // The first question gives the title, so a conversation that holds only files has none.
  const latest = conversations.find(({ title }) => title);
  if (latest) return latest.id;
  if (nextCursor) return latestConversation(client, nextCursor);
  throw new CommandError('usage', 'Nothing has been asked in this data folder yet.');
}

function tableOf({ turns, totals }: LedgerView): string {
  const rows = [
    HEADINGS,
    ...turns.map(({ number, calls, resendCostUsd }) => [
      ...[number, calls.length, ...TOKENS.map((kind) => sumOf(calls, (call) => call[kind]))].map(count),
      ...[sumOf(calls, (call) => call.costUsd), resendCostUsd].map(usd),
    ]),
    [
      'total',
      ...[totals.calls, ...TOKENS.map((kind) => totals[kind])].map(count),
      ...[totals.costUsd, totals.resendCostUsd].map(usd),
    ],
  ];
  const remarks = [
    'events',
    ...turns.map(({ events }) => [...new Set(events.map(({ kind }) => kind))].join(', ')),
    totals.calls > sumOf(turns, ({ calls }) => calls.length) ? '(with calls outside turns, such as abstracts)' : '',
  ];
  return alignRight(rows)
    .map((row, index) => [...row, remarks[index]].join('  ').trimEnd())
    .join('\n');
}
