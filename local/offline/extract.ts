import { spread } from '../../shared/numbers.ts';
import { preview } from '../../shared/reading/snippet.ts';
import { unescapeText } from '../../shared/text/markup.ts';
import { type Prompt, textOf, turnsOf } from '../bedrock/prompt.ts';
import { sentencesOf } from './passages.ts';

const SENTENCE_CHARACTERS = { least: 50, most: 300 };
const ABSTRACT_SENTENCES = 4;
const TRANSCRIPT_SENTENCES = 20;

const isProse = (sentence: string) =>
  sentence.length >= SENTENCE_CHARACTERS.least &&
  sentence.length <= SENTENCE_CHARACTERS.most &&
  /^[\p{Lu}\p{Lo}].*[.!?。]$/u.test(sentence);

/** The small model's work, be it an abstract, a summary or notes: sentences from all through what it was given. */
export function extract(prompt: Prompt): string {
  const markup = textOf(turnsOf(prompt).flatMap(({ content }) => content));
  // The material stands inside elements, and the instructions outside them.
  const material = markup.match(/(?<=<[^/][^>]*>)[^<]+(?=<\/)/g) ?? [markup];
  const sentences = [...new Set(material.map(unescapeText).flatMap(sentencesOf))];
  const isDocument = markup.includes('<page ');
  const prose = sentences.filter(isProse);
  const chosen = spread(
    isDocument && prose.length > 0 ? prose : sentences,
    isDocument ? ABSTRACT_SENTENCES : TRANSCRIPT_SENTENCES,
  );
  const extracts = chosen.map((sentence) => preview(sentence, SENTENCE_CHARACTERS.most));
  return `Extracts, picked without a language model: ${extracts.join(' … ')}`;
}
