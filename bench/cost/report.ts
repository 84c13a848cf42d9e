import { sumOf } from '../../shared/numbers.ts';
import { figure, markdownTable, median, times } from '../figures.ts';
import type { Played, Skipped } from './play.ts';
import { type Share, USES } from './shares.ts';

const LEGEND = `Input-token equivalents per turn: all input, weighted by the cache's prices, and the small model's \
whole cost. The reader is scripted, and the questions are made of each document's own words. "Resent" is the \
ledger's estimate for sending the whole file on every turn, with the same cache and one call a turn, \
even where Bedrock would refuse so large a file. The largest documents weigh most in "All".`;

const total = (shares: readonly Share[]) => sumOf(shares, ({ equivalents }) => equivalents);

const percent = (share: number) => `${figure(100 * share)}%`;
const savingOf = ({ shares, resendEquivalents }: Played) => resendEquivalents / total(shares);

function rowOf(label: string, played: readonly Played[]): string[] {
  const perTurn = (amountOf: (one: Played) => number) => sumOf(played, amountOf) / sumOf(played, ({ turns }) => turns);
  const [ours, resent] = [perTurn(({ shares }) => total(shares)), perTurn((one) => one.resendEquivalents)];
  const [calls, missed] = [perTurn(({ chatCalls }) => chatCalls), perTurn(({ missedTurns }) => missedTurns)];
  const pages = sumOf(played, (one) => one.pages);
  return [
    label,
    ...[pages, ours, resent].map((value) => figure(value)),
    times(resent / ours),
    figure(calls, 2),
    percent(1 - missed),
  ];
}

function usesOf(played: readonly Played[]): string[][] {
  const shares = played.flatMap((one) => one.shares);
  return USES.map((use) => {
    const spent = total(shares.filter((share) => share.use === use));
    return [use, figure(spent / sumOf(played, ({ turns }) => turns)), percent(spent / total(shares))];
  });
}

export function reportOf(outcomes: readonly (Played | Skipped)[]): string {
  const played = outcomes.filter((outcome) => 'shares' in outcome);
  const skipped = outcomes.flatMap((each) => ('reason' in each ? `Skipped ${each.name}: ${each.reason}` : []));
  if (played.length === 0) throw new Error(['There is no document to ask about.', ...skipped].join('\n'));
  const headings = ['Document', 'pages', 'Dogear', 'resent', 'saving', 'calls a turn', 'page found'];
  return [
    LEGEND,
    markdownTable(headings, [...played.map((one) => rowOf(one.name, [one])), rowOf('**All**', played)]),
    `The median document's saving is ${times(median(played.map(savingOf)))}.`,
    markdownTable(['Where the tokens go', 'a turn', 'share'], usesOf(played)),
    ...skipped,
  ].join('\n\n');
}
