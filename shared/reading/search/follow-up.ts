import { namesPageOrSection } from './references.ts';
import { isNumber, isVague, parseQuery, type Query } from './terms.ts';

// "And the year before?" says too little to search with, and takes its subject from the question before it.

/** A longer message has a subject of its own, however it starts. */
const MOST_TERMS = 4;
const EARLIER_WEIGHT = 0.7;

const CONTINUES =
  /^[¿\s]*(?:(?:and|but|or|so|also|same|what about|how about|what of|und|et|y|e|ed|en|och|og|а|и)(?!\p{L})|那|では|じゃあ|그럼)|呢[?]?$/u;

/** "This" and "that" stand for something only where no noun follows them. */
const REFERS_BACK =
  /\b(?:it|its|they|them|their|he|she|his|her|those)\b|\b(?:that|this)(?: one)?\s*(?:[?.,]|$|(?:mean|include|apply|change|compare)\b)/;

const ASKS_OVERVIEW =
  /\b(?:summar(?:y|i[sz]e)|overview|gist|tl;?dr|main (?:points|ideas)|key (?:points|takeaways))\b|\babout\W*$/;
const OVERVIEW_WORDS =
  /^(?:summary|overview|gist|tl|dr|tldr|points|ideas|takeaways|brief|briefly|short|bullets?|sentences|words)$/;

const subjectOf = ({ terms }: Query) => terms.filter((term) => !isVague(term) && !isNumber(term));

const isFollowUp = (query: Query) =>
  query.terms.length > 0 &&
  query.terms.length <= MOST_TERMS &&
  (CONTINUES.test(query.text) || REFERS_BACK.test(query.text) || subjectOf(query).length === 0);

/** A summary of everything has no page that answers it. */
export const asksOverview = (query: Query): boolean =>
  ASKS_OVERVIEW.test(query.text) &&
  subjectOf(query).every((term) => term.kind === 'word' && OVERVIEW_WORDS.test(term.form));

/** The query for a message. A follow-up also gets the terms and files of the last `earlier` message that stood alone. */
export function queryOf(message: string, earlier: readonly string[], uploads: Parameters<typeof parseQuery>[1]): Query {
  const query = parseQuery(message, uploads);
  if (!isFollowUp(query) || asksOverview(query)) return query;
  const before = earlier
    .map((text) => parseQuery(text, uploads))
    .findLast((other) => other.terms.length && !isFollowUp(other));
  if (!before || asksOverview(before)) return query;
  // "And in 2024?" puts its year in place of the earlier one.
  const hasNumber = query.terms.some(isNumber);
  const borrowed = before.terms
    .filter((term) => !(hasNumber && isNumber(term)))
    .filter(({ stem }) => !query.terms.some((term) => term.stem === stem))
    .map((term) => ({ ...term, weight: term.weight * EARLIER_WEIGHT }));
  return {
    wording: `${before.wording} ${query.wording}`,
    // A follow-up that names a page or a figure no longer asks about those that the earlier question named.
    text: namesPageOrSection(query.text) ? query.text : `${before.text} ${query.text}`,
    terms: [...borrowed, ...query.terms],
    files: query.files.length ? query.files : before.files,
  };
}
