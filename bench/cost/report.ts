import { compareWays } from '../../cli/eval/summary.ts';
import { usd } from '../../cli/table.ts';
import { sumOf } from '../../shared/numbers.ts';
import { figure, markdownTable, times } from '../figures.ts';
import type { Compared } from './compare.ts';

const LEGEND = `Dollars a turn, as dogear eval measures them. The reader is scripted, and the questions are made of \
each document's own words. "Resent" has the document's whole text in every prompt. "All" leaves out a document that is \
too long for that, and the largest documents weigh most in it.`;

type Played = Extract<Compared, { results: unknown }>;

const percent = (part: number, whole: number) => `${figure((100 * part) / whole)}%`;

function rowOf(label: string, played: readonly Played[]): string[] {
  const { dogear: paired, resent, tooLong } = compareWays(played.flatMap(({ results }) => results));
  const isPaired = paired.questions > 0;
  const { questions, costUsd, calls, answersCitingEvidence } = isPaired ? paired : tooLong.dogear;
  return [
    label,
    figure(sumOf(played, ({ pages }) => pages)),
    usd(costUsd / questions),
    ...(isPaired ? [usd(resent.costUsd / questions), times(resent.costUsd / costUsd)] : ['too long', '-']),
    figure(calls / questions, 2),
    percent(answersCitingEvidence.count, questions),
  ];
}

/** Of Dogear's answers, before the cache's prices. */
function usesOf(played: readonly Played[]): string[][] {
  const answers = played.flatMap(({ results }) =>
    results.flatMap(({ dogear }) => (dogear?.outcome.kind === 'answer' ? dogear.outcome : [])),
  );
  const all = sumOf(answers, ({ inputTokens }) => inputTokens);
  const uses: [string, number][] = [
    ['Whole documents', sumOf(answers, ({ documentTokens }) => documentTokens.whole)],
    ['Digests', sumOf(answers, ({ documentTokens }) => documentTokens.digests)],
    ['Excerpts and reads', sumOf(answers, ({ documentTokens }) => documentTokens.slices)],
  ];
  uses.push(['System prompt, tool, messages and the small model', all - sumOf(uses, ([, tokens]) => tokens)]);
  return uses.map(([use, tokens]) => [use, figure(tokens / answers.length), percent(tokens, all)]);
}

export function reportOf(compared: readonly Compared[]): string {
  const played = compared.filter((each) => 'results' in each);
  const skipped = compared.flatMap((each) => ('skipped' in each ? `Skipped ${each.name}: ${each.skipped}` : []));
  if (played.length === 0) throw new Error(['There is no document to ask about.', ...skipped].join('\n'));
  const headings = ['Document', 'pages', 'Dogear', 'resent', 'saving', 'calls a turn', 'page found'];
  return [
    LEGEND,
    markdownTable(headings, [...played.map((one) => rowOf(one.name, [one])), rowOf('**All**', played)]),
    markdownTable(["Where Dogear's input tokens go", 'a turn', 'share'], usesOf(played)),
    ...skipped,
  ].join('\n\n');
}
