import type { RE2JS } from 're2js';
import { sumOf } from '../../numbers.ts';
import { type Answer, callOf, counted, listing } from '../answer.ts';
import { choiceOf, selectPages } from '../page-selection.ts';
import type { Span } from '../snippet.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import type { OpenUpload } from '../uploads.ts';
import { searchTextOf } from './fold.ts';
import { hitElement } from './hit.ts';
import { compilePattern } from './regex.ts';
import { type Scope, scopeOf } from './scope.ts';

interface PageOfUpload {
  upload: OpenUpload;
  page: number;
}

interface Match extends PageOfUpload {
  span: Span;
}

const HITS_PER_RESULT = 20;
const HIT_CHARACTERS = 160;

/** Even linear time is too long for `.` or `.{900}x` over thousands of pages. Both limits grow for a long log. */
const MATCHES = { least: 200_000, perPage: 100 };
const MILLISECONDS = { least: 5000, most: 25_000, perPage: 1 };
const MATCHES_LISTED = 200_000;

const TAKEN_LITERALLY =
  'The pattern is not a valid regex (RE2: no lookaround or backreference), so it was searched literally.';

interface Found {
  /** The first ones. */
  matches: Match[];
  count: number;
  pages: number;
  stoppedAt?: PageOfUpload;
}

function findMatches(regex: RE2JS, { uploads, covers }: Scope): Found {
  const found: Found = { matches: [], count: 0, pages: 0 };
  // The texts are prepared before the clock starts, or the first search of a long one would get nowhere.
  const texts = uploads.map((upload) => ({ upload, pages: searchTextOf(upload.document) }));
  const length = sumOf(texts, ({ pages }) => pages.length);
  const most = Math.max(MATCHES.least, MATCHES.perPage * length);
  const deadline =
    performance.now() + Math.min(MILLISECONDS.most, Math.max(MILLISECONDS.least, MILLISECONDS.perPage * length));
  const mustStop = () => found.count >= most || performance.now() > deadline;
  for (const { upload, pages } of texts) {
    for (const [index, { folded }] of pages.entries()) {
      const page = index + 1;
      if (!covers(page)) continue;
      const before = found.count;
      const matcher = regex.matcher(folded);
      while (!mustStop() && matcher.find()) {
        const span = { start: matcher.start(), end: matcher.end() };
        if (span.end > span.start && found.count++ < MATCHES_LISTED) found.matches.push({ upload, page, span });
      }
      if (found.count > before) found.pages++;
      if (mustStop()) return { ...found, stoppedAt: { upload, page } };
    }
  }
  return found;
}

function stopNotice({ upload, page }: PageOfUpload, input: ReadInput): string {
  const rest = selectPages(upload, input).numbers.filter((number) => number >= page);
  const call = callOf({ upload_id: upload.uploadId, pattern: input.pattern, ...choiceOf(rest, input) });
  return `That count is incomplete: the pattern is too broad or too slow. Narrow it, or go on with ${call}`;
}

export async function readPattern(input: ReadInput, context: ReadContext): Promise<Answer> {
  const { regex, literal } = compilePattern(input.pattern ?? '');
  const scope = await scopeOf(input, context.shelf);
  const { matches, count, pages, stoppedAt } = findMatches(regex, scope);
  const total = count
    ? `${counted(count, 'match', 'matches')} on ${counted(pages, 'page')}.`
    : '0 matches. Try a shorter pattern, or query.';
  const head = [
    literal ? TAKEN_LITERALLY : undefined,
    total,
    count > matches.length ? `Only the first ${matches.length} can be listed.` : undefined,
    stoppedAt && stopNotice(stoppedAt, input),
    ...scope.notices,
  ];
  const render = ({ upload, page, span }: Match) => hitElement(upload, page, span, HIT_CHARACTERS);
  return listing({ head, items: matches, render, most: HITS_PER_RESULT }, input, context);
}
