import { type Answer, listing } from '../answer.ts';
import { shortened } from '../snippet.ts';
import type { ReadInput } from '../tool-spec.ts';
import type { ReadContext } from '../types.ts';
import { hitElement } from './hit.ts';
import { findMeaning } from './meaning.ts';
import { matchesOnlyByMeaning, ONLY_BY_MEANING, type RankedPage, rankPages } from './rank.ts';
import { scopeOf } from './scope.ts';
import { parseQuery, QUERY_CHARACTERS } from './terms.ts';

const HITS_PER_RESULT = 6;
const HIT_CHARACTERS = 220;

const NOTHING_FOUND =
  "No page matches. Try other words, in the document's language, or upload_id alone for its outline.";

export async function readQuery(input: ReadInput, context: ReadContext): Promise<Answer> {
  const { uploads, covers, notices } = await scopeOf(input, context.shelf);
  const query = shortened(input.query ?? '', QUERY_CHARACTERS);
  const parsed = parseQuery(query, uploads, { fallBackOnStopWords: true });
  const meaning = await findMeaning(parsed.wording, uploads, context.shelf);
  const items = rankPages(parsed, uploads, meaning).filter(({ page }) => covers(page));
  const found = meaning && items.every(matchesOnlyByMeaning) ? ONLY_BY_MEANING : 'Best pages first:';
  const head = [items.length ? found : NOTHING_FOUND, ...notices];
  const render = ({ upload, page, locate }: RankedPage) => hitElement(upload, page, locate(), HIT_CHARACTERS);
  return listing({ head, items, render, most: HITS_PER_RESULT }, { ...input, query }, context);
}
