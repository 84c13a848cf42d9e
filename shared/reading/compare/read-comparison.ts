import { isImage, isSheet } from '../../documents/types.ts';
import { LIMITS } from '../../limits.ts';
import { range, sumOf } from '../../numbers.ts';
import { element, parentElement } from '../../text/markup.ts';
import { type Answer, counted, listing } from '../answer.ts';
import { ReadError } from '../read-error.ts';
import { ocrNotices } from '../search/scope.ts';
import { preview, type Span, snippetAround } from '../snippet.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { ReadContext, Shelf } from '../types.ts';
import { findEntry, type OpenUpload, openEntry } from '../uploads.ts';
import { type Difference, differencesBetween, lengthOf } from './differences.ts';
import { withoutRunningLines } from './running-lines.ts';
import { pageAt, type WordSequence, wordSequenceOf } from './word-sequence.ts';

type Piece = Difference & { continued?: boolean };

const CHANGES_PER_RESULT = 40;
const WORDS_PER_CHANGE = 1000;
const WORDS_PER_HIT = 250;
const WORDS_OF_A_MOVE = 40;
const CONTEXT_CHARACTERS = 240;
const NAMED_CHARACTERS = 80;
const MOST_PASSAGE = 3000;

/** Below this share of words in common, two documents are hardly versions of one. */
const RELATED = 0.2;

/** A long difference goes in pieces, so that all of it can be read. Each piece but the first is `continued`. */
function piecesOf(difference: Difference): Piece[] {
  const { before, after, kind } = difference;
  if (kind === 'moved') return [difference];
  const count = Math.ceil(Math.max(lengthOf(before), lengthOf(after)) / WORDS_PER_CHANGE);
  const [olds, news] = [cut(before, count), cut(after, count)];
  return olds.map((old, index) => ({ ...difference, before: old, after: news[index] ?? after, continued: index > 0 }));
}

function cut(span: Span, count: number): Span[] {
  const at = (step: number) => span.start + Math.round((step * lengthOf(span)) / count);
  return range(0, count - 1).map((index) => ({ start: at(index), end: at(index + 1) }));
}

/** The words of one side, in stretches short enough that each stands beside its own page. Of a move, only the start. */
const hitsOf = (words: Span, { kind }: Difference): Span[] =>
  kind === 'moved'
    ? [{ start: words.start, end: Math.min(words.end, words.start + WORDS_OF_A_MOVE) }]
    : cut(words, Math.max(1, Math.ceil(lengthOf(words) / WORDS_PER_HIT)));

/** One side of a change: the passage, and its changed words by themselves where they are few. */
function sideOf(uploadId: string, sequence: WordSequence, words: Span, verb: 'removed' | 'added') {
  const { text, starts, ends } = sequence;
  // Where this side has no words, the place is the end of the word before.
  const end = ends[words.end - 1] ?? 0;
  const span = { start: lengthOf(words) ? (starts[words.start] ?? 0) : end, end };
  const page = pageAt(sequence, span.start);
  const changed =
    lengthOf(span) > NAMED_CHARACTERS ? undefined : preview(text.slice(span.start, span.end), NAMED_CHARACTERS);
  const passage = snippetAround(text, span, Math.min(lengthOf(span), MOST_PASSAGE) + CONTEXT_CHARACTERS);
  return element('hit', { upload_id: uploadId, page, [verb]: changed }, passage);
}

async function openBoth({ upload_id, compare_with }: ReadInput, shelf: Shelf): Promise<[OpenUpload, OpenUpload]> {
  const second = findEntry(compare_with, shelf.entries);
  const others = shelf.entries.filter((entry) => entry !== second);
  const first = findEntry(upload_id, upload_id || !others.length ? shelf.entries : others);
  if (first === second)
    throw new ReadError('upload_id and compare_with are the same upload. A call with {} lists the others.');
  if (isImage(first.format) || isImage(second.format)) {
    throw new ReadError('compare_with compares text. To see an image, give its upload_id alone.');
  }
  if ([first, second].some(({ pages = 0 }) => pages > LIMITS.pages)) {
    const sql = 'FROM "new.csv" EXCEPT FROM "old.csv"';
    throw new ReadError(`compare_with takes at most ${LIMITS.pages} pages. Compare rows or lines with sql: ${sql}`);
  }
  return Promise.all([openEntry(first, shelf), openEntry(second, shelf)]);
}

export async function readComparison(input: ReadInput, context: ReadContext): Promise<Answer> {
  const [old, revised] = await openBoth(input, context.shelf);
  const { bodies, headersDiffer } = withoutRunningLines([old.document, revised.document]);
  const areSheets = isSheet(old.document.format) && isSheet(revised.document.format);
  const [before, after] = [wordSequenceOf(bodies[0] ?? [], areSheets), wordSequenceOf(bodies[1] ?? [], areSheets)];
  const { differences, remarks } = differencesBetween(before, after);
  const kept = before.words.length - sumOf(differences, (one) => (one.kind === 'moved' ? 0 : lengthOf(one.before)));
  const unrelated = kept < RELATED * Math.min(before.words.length, after.words.length);

  const head = [
    `${counted(differences.length, 'difference')} from ${old.uploadId} to ${revised.uploadId}. Layout and pictures are not compared.`,
    ...remarks,
    headersDiffer ? 'Running headers or footers differ too; any page shows them.' : undefined,
    unrelated ? 'The two have little in common. It may be better to read each.' : undefined,
    ...ocrNotices([old, revised]),
  ];
  const render = (piece: Piece) =>
    parentElement(
      'change',
      { kind: piece.kind, clause: piece.clause, continued: piece.continued ? 'true' : undefined },
      [
        ...hitsOf(piece.before, piece).map((words) => sideOf(old.uploadId, before, words, 'removed')),
        ...hitsOf(piece.after, piece).map((words) => sideOf(revised.uploadId, after, words, 'added')),
      ],
    );
  return listing({ head, items: differences.flatMap(piecesOf), render, most: CHANGES_PER_RESULT }, input, context);
}
