import { fold } from '../../shared/reading/search/fold.ts';
import { parseQuery, type Term } from '../../shared/reading/search/terms.ts';
import type { Reply } from '../bedrock/reply.ts';
import { isSamePage, type Place, placesIn } from './elements.ts';
import type { Attachment, ParsedRequest } from './parsed-request.ts';
import { bestPassage, isContents, ranked, sentencesOf } from './passages.ts';
import { blockquote, citation, plain } from './wording.ts';

const QUOTES = 3;
const PAGE_SENTENCES = 15;

const readOf = ({ uploadId, page }: Omit<Place, 'text'>) => ({
  upload_id: uploadId,
  page_range: { start: page, end: page },
  as: 'text',
});

function quote({ uploadId, page }: Place, lines: readonly string[], { attachments }: ParsedRequest): string {
  const { name, unit = 'page' } = attachments.find((file) => file.uploadId === uploadId) ?? {};
  const heading = name && attachments.length > 1 ? `**${plain(name)}**\n` : '';
  return `${heading}${blockquote(lines)}\n>\n> ${citation({ uploadId, unit }, page)}`;
}

/** Searches, reads the best pages, and quotes them. It stops as soon as the best passage has every word of the question. */
export function answerQuestion(parsed: ParsedRequest, documents: readonly Attachment[]): Reply {
  const { question, pages, rounds, results, canRead } = parsed;
  const passageOf = ({ text }: Place) => bestPassage(question, text);
  function isComplete(place: Place): boolean {
    const passage = fold(passageOf(place).join(' '));
    const has = (term: Term) =>
      term.kind === 'word' ? passage.includes(term.prefix) : new RegExp(term.pattern, 'i').test(passage);
    return !isContents(place.text) && parseQuery(question).terms.every(has);
  }

  const hits = placesIn(results, 'hit').slice(0, QUOTES);
  const matches =
    hits.length > 0
      ? hits.map((hit) => pages.find((page) => isSamePage(page, hit)) ?? hit)
      : ranked(question, pages, ({ text }) => text).slice(0, QUOTES);
  const best = matches.toSorted((a, b) => Number(isContents(a.text)) - Number(isContents(b.text)));
  const complete = best.slice(0, 1).find(isComplete);

  const isWhole = (document: Attachment) =>
    pages.filter(({ uploadId }) => uploadId === document.uploadId).length >= document.pages;
  if (canRead && rounds === 0 && !complete && !documents.every(isWhole)) return { reads: [{ query: question }] };
  const unread = best.filter((place) => !pages.includes(place));
  if (canRead && rounds === 1 && unread.length > 0) return { reads: unread.map(readOf) };

  const [first, ...others] = (complete ? [complete] : best).map((place) => quote(place, passageOf(place), parsed));
  if (!first) {
    const searched = canRead || documents.every(isWhole) ? 'the attached files' : 'the pages that I am shown';
    return { text: `I found none of those words in ${searched}. Try the words that the document itself would use.` };
  }
  return { text: ['The best match:', first, ...(others.length > 0 ? ['Also close:', ...others] : [])].join('\n\n') };
}

/** Quotes the start of one page. */
export function showPage(parsed: ParsedRequest, { uploadId, name, unit }: Attachment, page: number): Reply {
  const place = parsed.pages.find((shown) => isSamePage(shown, { uploadId, page, text: '' }));
  if (!place && parsed.canRead && parsed.rounds === 0) return { reads: [readOf({ uploadId, page })] };
  if (!place?.text) return { text: `I found no text on ${unit} ${page} of ${plain(name)}.` };
  return {
    text: `The ${unit} begins:\n\n${quote(place, sentencesOf(place.text).slice(0, PAGE_SENTENCES), parsed)}`,
  };
}
