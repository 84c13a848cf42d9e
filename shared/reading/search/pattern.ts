import { type Answer, counted, listing } from '../answer.ts';
import type { Span } from '../snippet.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import type { OpenUpload } from '../uploads.ts';
import { searchTextOf } from './fold.ts';
import { hitElement } from './hit.ts';
import { compilePattern } from './regex.ts';
import { scopeOf } from './scope.ts';

interface Match {
  upload: OpenUpload;
  page: number;
  span: Span;
}

const HITS_PER_RESULT = 20;
const HIT_CHARACTERS = 160;

const TAKEN_LITERALLY =
  'The pattern is not a valid regex (RE2: no lookaround or backreference), so it was searched literally.';

export async function readPattern(input: ReadInput, context: ReadContext): Promise<Answer> {
  const { regex, literal } = compilePattern(input.pattern ?? '');
  const { uploads, covers, notices } = await scopeOf(input, context.shelf);
  const items: Match[] = [];
  let pages = 0;
  for (const upload of uploads) {
    for (const [index, { folded }] of searchTextOf(upload.document).entries()) {
      if (!covers(index + 1)) continue;
      const before = items.length;
      for (const matcher = regex.matcher(folded); matcher.find(); ) {
        const span = { start: matcher.start(), end: matcher.end() };
        if (span.end > span.start) items.push({ upload, page: index + 1, span });
      }
      if (items.length > before) pages++;
    }
  }
  const total = items.length
    ? `${counted(items.length, 'match', 'matches')} on ${counted(pages, 'page')}.`
    : '0 matches. Try a shorter pattern, or query.';
  const head = [literal ? TAKEN_LITERALLY : undefined, total, ...notices];
  return listing(
    {
      head,
      items,
      render: ({ upload, page, span }) => hitElement(upload, page, span, HIT_CHARACTERS),
      most: HITS_PER_RESULT,
    },
    input,
    context,
  );
}
