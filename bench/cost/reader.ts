import { blocksOf, leavesOf, type Prompt } from '../../local/bedrock/prompt.ts';
import type { Reply, Respond } from '../../local/bedrock/reply.ts';
import { placesIn } from '../../local/offline/elements.ts';
import { type ParsedRequest, parseRequest } from '../../local/offline/parsed-request.ts';
import { randomFrom } from '../inputs/random.ts';
import { sentences } from '../inputs/words.ts';
import type { Question } from './questions.ts';

/** About 150 tokens, which every later turn carries. */
const ANSWER = sentences(6, randomFrom('answer')).join(' ');
const GIVING_UP = `I could not find it. ${ANSWER}`;

const MOST_ROUNDS = 2;

function showsPicture(prompt: Prompt, page: number): boolean {
  const blocks = leavesOf(blocksOf(prompt));
  // A picture follows its label, or in excerpts the page that they end with.
  const introduces = (text: string) =>
    (Number(/^\[?Picture of page (\d+)/.exec(text)?.[1]) || placesIn(text, 'page').at(-1)?.page) === page;
  return blocks.some(({ text }, index) => blocks[index + 1]?.image && text && introduces(text));
}

/**
 * A model's next step in a conversation about one document. It recognises the right page in a hit, but never
 * asks for a page that it has not been pointed to, and answers only with that page in front of it.
 */
function nextStep(prompt: Prompt, parsed: ParsedRequest, { page, needsPicture, keywords }: Question): Reply {
  const { attachments, pages, markup, rounds, canRead } = parsed;
  const upload_id = attachments[0]?.uploadId;
  const hasText = pages.some((shown) => shown.page === page);
  if (hasText && (!needsPicture || showsPicture(prompt, page)))
    return { text: `${ANSWER} [p. ${page}](upload:${upload_id}#page=${page})` };
  if (!canRead || rounds === MOST_ROUNDS) return { text: GIVING_UP };

  const isPointedTo = hasText || placesIn(markup, 'hit').some((hit) => hit.page === page);
  if (isPointedTo) return { reads: [{ upload_id, page_range: { start: page, end: page } }] };
  return rounds === 0 ? { reads: [{ upload_id, query: keywords }] } : { text: GIVING_UP };
}

/** Any other request, such as one for an abstract, gets the same few sentences. */
export const readerOf =
  (questions: readonly Question[]): Respond =>
  (prompt) => {
    const parsed = parseRequest(prompt);
    const question = questions.find(({ text }) => parsed.question.endsWith(text));
    return question ? nextStep(prompt, parsed, question) : { text: ANSWER };
  };
