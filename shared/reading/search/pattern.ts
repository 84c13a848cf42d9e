import type { RE2JS } from 're2js';
import { type Answer, callOf, counted, listing } from '../answer.ts';
import { choiceOf, spanOf } from '../page-span.ts';
import type { Span } from '../snippet.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import type { OpenUpload } from '../uploads.ts';
import { searchTextOf } from './fold.ts';
import { hitElement } from './hit.ts';
import { compilePattern } from './regex.ts';
import { type Scope, scopeOf } from './scope.ts';

interface Place {
  upload: OpenUpload;
  page: number;
}

interface Match extends Place {
  span: Span;
}

const HITS_PER_RESULT = 20;
const HIT_CHARACTERS = 160;

/** Linear is still too much for `.` or `.{900}x` over thousands of pages. */
const MOST_MATCHES = 200_000;
const MOST_MILLISECONDS = 5000;

const TAKEN_LITERALLY =
  'The pattern is not a valid regex (RE2: no lookaround or backreference), so it was searched literally.';

function findMatches(regex: RE2JS, { uploads, covers }: Scope): { matches: Match[]; stoppedAt?: Place } {
  const matches: Match[] = [];
  const deadline = performance.now() + MOST_MILLISECONDS;
  const mustStop = () => matches.length >= MOST_MATCHES || performance.now() > deadline;
  for (const upload of uploads) {
    for (const [index, { folded }] of searchTextOf(upload.document).entries()) {
      const page = index + 1;
      if (!covers(page)) continue;
      const matcher = regex.matcher(folded);
      while (!mustStop() && matcher.find()) {
        const span = { start: matcher.start(), end: matcher.end() };
        if (span.end > span.start) matches.push({ upload, page, span });
      }
      if (mustStop()) return { matches, stoppedAt: { upload, page } };
    }
  }
  return { matches };
}

function stopNotice({ upload, page }: Place, input: ReadInput): string {
  const rest = spanOf(upload, input).numbers.filter((number) => number >= page);
  const call = callOf({ upload_id: upload.uploadId, pattern: input.pattern, ...choiceOf(rest, input) });
  return `That count is incomplete: the pattern is too broad or too slow. Narrow it, or go on with ${call}`;
}

export async function readPattern(input: ReadInput, context: ReadContext): Promise<Answer> {
  const { regex, literal } = compilePattern(input.pattern ?? '');
  const scope = await scopeOf(input, context.shelf);
  const { matches, stoppedAt } = findMatches(regex, scope);
  const pages = matches.filter(
    ({ upload, page }, index) => page !== matches[index - 1]?.page || upload !== matches[index - 1]?.upload,
  );
  const total = matches.length
    ? `${counted(matches.length, 'match', 'matches')} on ${counted(pages.length, 'page')}.`
    : '0 matches. Try a shorter pattern, or query.';
  const head = [
    literal ? TAKEN_LITERALLY : undefined,
    total,
    stoppedAt && stopNotice(stoppedAt, input),
    ...scope.notices,
  ];
  const render = ({ upload, page, span }: Match) => hitElement(upload, page, span, HIT_CHARACTERS);
  return listing({ head, items: matches, render, most: HITS_PER_RESULT }, input, context);
}
