import { hasWords } from '../../shared/documents/ocr/progress.ts';
import type { ParsedDocument } from '../../shared/documents/types.ts';
import { spread } from '../../shared/numbers.ts';
import { parseQuery } from '../../shared/reading/search/terms.ts';
import { preview } from '../../shared/reading/snippet.ts';
import { unescapeText } from '../../shared/text/markup.ts';
import { type Prompt, textOf, turnsOf } from '../bedrock/prompt.ts';
import { elementsIn, type Place, placesIn } from './elements.ts';
import { ranked, sentencesOf } from './passages.ts';
import { DISCLAIMER } from './wording.ts';

const ABSTRACT_SENTENCES = 3;
const SAMPLE_PAGES = 24;
const TRANSCRIPT_LINES = 16;
const CHARACTERS = 240;
const FINDINGS = { ofASummary: 5, most: 25 };
/** Words that say what kind of task it is, and not what it is about. */
const TASK_WORDS = /\b(summar\w+|overview|(main|key) points|list|count|find|every|each|all|mentions?|document)\b/gi;

/** The small model's work: the findings of a scan, an abstract of pages, or else a summary or notes of a transcript. */
export function extract(prompt: Prompt): string {
  const material = textOf(turnsOf(prompt).flatMap(({ content }) => content));
  const [task] = elementsIn(material, 'task');
  if (task) return findingsOf(unescapeText(task.inner), placesIn(material, 'page'));
  const pages = placesIn(material, 'page').map(({ text }) => sentencesOf(text));
  return pages.length > 0 ? abstractOf(pages) : digestOfTranscript(material);
}

/** The same abstract, for a caller that has the document and needs no request. */
export function extractAbstract({ pages }: ParsedDocument): string | undefined {
  const written = pages.filter(hasWords);
  return written.length > 0
    ? abstractOf(spread(written, SAMPLE_PAGES).map(({ text }) => sentencesOf(text)))
    : undefined;
}

const isProse = (sentence: string) =>
  sentence.length > 60 && sentence.length <= CHARACTERS && /^[\p{Lu}\p{Lo}].*[\p{Ll}\p{Lo}]{2}[.。]$/u.test(sentence);

/** The sentences that share most words with the task or, where it names no subject, some from all through the pages. */
function findingsOf(task: string, pages: readonly Place[]): string {
  const subject = task.replace(TASK_WORDS, '');
  const sentences = pages.flatMap(({ page, text }) => sentencesOf(text).map((sentence) => ({ page, sentence })));
  const prose = sentences.filter(({ sentence }) => isProse(sentence));
  const found =
    parseQuery(subject).terms.length > 0
      ? ranked(subject, sentences, ({ sentence }) => sentence)
      : spread(prose.length > 0 ? prose : sentences, FINDINGS.ofASummary);
  const shown = found.slice(0, FINDINGS.most).sort((a, b) => a.page - b.page);
  const lines = shown.map(({ page, sentence }) => `p. ${page}: ${preview(sentence, CHARACTERS)}`);
  const more = found.length > shown.length ? [`${found.length - shown.length} weaker matches are left out.`] : [];
  return [...lines, ...more].join('\n') || 'Nothing';
}

/** The opening, which usually names the document, and whole sentences from all through it. */
function abstractOf(pages: readonly string[][]): string {
  const opening = preview(pages[0]?.join(' ') ?? '', CHARACTERS);
  const prose = [...new Set(pages.flat())].filter((sentence) => isProse(sentence) && !opening.includes(sentence));
  return ['Extracts, picked without a language model:', opening, ...spread(prose, ABSTRACT_SENTENCES)].join(' ');
}

/** The start of each message, and the lines of an earlier summary, thinned evenly. */
function digestOfTranscript(material: string): string {
  const text = unescapeText(material.replace(/<[^>]*>/g, '\n')).replaceAll(DISCLAIMER, '');
  const [earlier = '', ...messages] = text.split(/^## (?=Turn )/m);
  const lines = [...earlier.split(/^- /m), ...messages.map((message) => message.replace('\n', ':'))];
  const filled = lines.filter((line) => line.trim());
  return spread(filled, TRANSCRIPT_LINES)
    .map((line) => `- ${preview(line, CHARACTERS / 2)}`)
    .join('\n');
}
