// The figures of a run, and the table and the notes that the terminal and the page both show.
import { sumOf } from '../../shared/numbers.ts';
import { count, usd } from '../table.ts';
import { GRADER_CHECKS, type Grade } from './grade.ts';
import { type Answer, WAY_NAMES, type Way } from './player.ts';
import type { Played, Result } from './run.ts';

export interface Summary extends ReturnType<typeof compareWays>, Pick<Played, 'graderMistakes'> {
  model: string;
  isOffline: boolean;
  spentUsd: number;
}

type Column = ReturnType<typeof columnOf>;

interface Share {
  count: number;
  of: number;
}

const Z_95 = 1.959964;

/** Wilson's 95% interval, which stays sound with few questions and with none or all of them right. */
export function wilsonInterval({ count: right, of: all }: Share): [low: number, high: number] {
  if (all === 0) return [0, 1];
  const centre = right + Z_95 ** 2 / 2;
  const spread = Z_95 * Math.sqrt((right * (all - right)) / all + Z_95 ** 2 / 4);
  const weight = all + Z_95 ** 2;
  return [right === 0 ? 0 : (centre - spread) / weight, right === all ? 1 : (centre + spread) / weight];
}

const shareOf = <Item>(items: readonly Item[], counts: (item: Item) => boolean): Share => ({
  count: items.filter(counts).length,
  of: items.length,
});

function columnOf(results: readonly Result[], way: Way) {
  const answers = results.flatMap(({ pages, [way]: attempt }) =>
    attempt?.outcome.kind === 'answer' ? { ...attempt.outcome, grade: attempt.grade, evidence: pages } : [],
  );
  const grades = answers.flatMap(({ grade }) => grade ?? []);
  const rightOf = (by?: Grade['by']) =>
    shareOf(
      grades.filter((grade) => !by || grade.by === by),
      ({ isRight }) => isRight,
    );
  const landings = answers
    .filter(({ evidence }) => evidence.length > 0)
    .map(({ cited, evidence }) => cited.map(({ page }) => evidence.includes(page)));
  const total = (field: keyof Answer) => sumOf(answers, (answer) => Number(answer[field]));
  return {
    questions: answers.length,
    right: { ...rightOf(), interval: wilsonInterval(rightOf()) },
    rightByValue: rightOf('value'),
    rightByModel: rightOf('model'),
    notGraded: answers.length - grades.length,
    answersCitingEvidence: shareOf(landings, (lands) => lands.includes(true)),
    citationsOnEvidence: shareOf(landings.flat(), Boolean),
    conversations: total('wasFirst'),
    sentWhole: total('wasWhole'),
    calls: total('calls'),
    inputTokens: total('inputTokens'),
    cachedTokens: total('cachedTokens'),
    outputTokens: total('outputTokens'),
    costUsd: total('costUsd'),
    seconds: total('seconds'),
  };
}

/** The two ways are compared only on questions that both have answered. */
export function compareWays(results: readonly Result[]) {
  const answered = results.filter(({ dogear }) => dogear?.outcome.kind === 'answer');
  const paired = answered.filter(({ resent }) => resent?.outcome.kind === 'answer');
  const tooLong = answered.filter(({ resent }) => resent?.outcome.kind === 'too long');
  return {
    questions: results.length,
    unfinished: results.length - paired.length - tooLong.length,
    dogear: columnOf(paired, 'dogear'),
    resent: columnOf(paired, 'resent'),
    tooLong: { files: [...new Set(tooLong.map(({ file }) => file))], dogear: columnOf(tooLong, 'dogear') },
  };
}

const percent = (share: number) => `${Math.round(100 * share)}%`;
const shown = (share: Share) => (share.of ? `${share.count} of ${share.of} (${percent(share.count / share.of)})` : '-');

const ROWS: [label: string, cellOf: (column: Column) => string][] = [
  ['Questions', ({ questions }) => count(questions)],
  ['Conversations', ({ conversations }) => count(conversations)],
  ['Right answers', ({ right }) => shown(right)],
  ['  95% interval', ({ right }) => (right.of ? right.interval.map(percent).join(' to ') : '-')],
  ['  graded by value', ({ rightByValue }) => shown(rightByValue)],
  ['  model-graded', ({ rightByModel }) => shown(rightByModel)],
  ['Not graded', ({ notGraded }) => count(notGraded)],
  ['Answers that cite the evidence', ({ answersCitingEvidence }) => shown(answersCitingEvidence)],
  ['Citations on the evidence', ({ citationsOnEvidence }) => shown(citationsOnEvidence)],
  ['Asked with the whole document', ({ sentWhole }) => count(sentWhole)],
  ['Model calls', ({ calls }) => count(calls)],
  ['Input tokens', ({ inputTokens }) => count(inputTokens)],
  ['  read from the cache', ({ cachedTokens }) => count(cachedTokens)],
  ['Output tokens', ({ outputTokens }) => count(outputTokens)],
  ['Cost', ({ costUsd }) => usd(costUsd)],
  ['Seconds an answer', ({ seconds, questions }) => (questions ? (seconds / questions).toFixed(1) : '-')],
];

/** The first row holds the headings, and the first column the labels. */
export function tableOf({ dogear, resent, tooLong }: Summary): string[][] {
  const columns: [string, Column][] = [
    [WAY_NAMES.dogear, dogear],
    [WAY_NAMES.resent, resent],
  ];
  if (tooLong.files.length > 0) columns.push(['Dogear alone', tooLong.dogear]);
  return [
    ['', ...columns.map(([heading]) => heading)],
    ...ROWS.map(([label, cellOf]) => [label, ...columns.map(([, column]) => cellOf(column))]),
  ];
}

export function notesOf(summary: Summary): string[] {
  const { model, isOffline, spentUsd, graderMistakes, questions, unfinished, dogear, resent, tooLong } = summary;
  const notes = [
    unfinished > 0 &&
      `Not complete: the table leaves out ${unfinished} of ${questions} questions, which lack an answer.`,
    tooLong.files.length > 0 &&
      `Too long for the model's window, and so not resent whole: ${tooLong.files.join(', ')}. ` +
        'The column "Dogear alone" has those questions, and the other two leave them out.',
    isOffline
      ? 'The offline stand-in answered, which only quotes. A number counts as right if a quotation holds it, and ' +
        `other answers are not graded. Nothing was spent: the cost is what ${model} would charge for these tokens.`
      : `${model} answered, and gave the model-graded verdicts. With the grading, ${usd(spentUsd)} was spent in all.`,
    graderMistakes > 0 &&
      `Do not trust the model-graded verdicts: the model also graded ${GRADER_CHECKS.length} replies that are plainly ` +
        `right or wrong, and got ${graderMistakes} of them wrong. Read the replies yourself.`,
    !isOffline &&
      dogear.notGraded + resent.notGraded + tooLong.dogear.notGraded > 0 &&
      'A reply is not graded where its line has no answer, or the model has given no verdict.',
    dogear.conversations !== resent.conversations &&
      'One way had to open more conversations, after a stop, a failure or a full window. Each begins with an empty ' +
        'cache, so that way may cost more here than it would otherwise.',
    'The questions followed each other without a pause, which is the cheapest case for resending.',
  ];
  return notes.filter((note) => note !== false);
}
