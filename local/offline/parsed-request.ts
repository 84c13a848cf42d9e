import type { Unit } from '../../shared/documents/types.ts';
import { type Prompt, textOf, turnsOf } from '../bedrock/prompt.ts';
import { elementsIn, type Place, placesIn } from './elements.ts';

export interface Attachment {
  uploadId: string;
  name: string;
  format: string;
  unit: Unit;
  pages: number;
}

/** What the offline model makes of a request. */
export interface ParsedRequest {
  question: string;
  attachments: Attachment[];
  /** The attachments of the latest message that had any. */
  latest: Attachment[];
  /** The names of this message's files that failed or are not ready. */
  unusable: string[];
  /** Every page that is whole in the prompt. */
  pages: Place[];
  /** The rounds of reads in this turn so far, and all their results. */
  rounds: number;
  results: string;
  canRead: boolean;
  markup: string;
}

/** The server's own blocks give an upload's id, hold the notes, the summary or a library, or stand in brackets. */
const FROM_THE_SERVER = /upload_id(?:=|":| )"|<\/(?:notes|conversation-summary|library)>|^\[.*\]$/s;

function attachmentsIn(markup: string): Attachment[] {
  const found = elementsIn(markup, 'document-digest|attachment|upload').flatMap(({ attributes }) => {
    const { upload_id: uploadId, name = '', format, pages, unit } = attributes;
    if (!uploadId || !format) return [];
    return [[uploadId, { uploadId, name, format, unit: (unit ?? 'page') as Unit, pages: Number(pages ?? 1) }] as const];
  });
  return [...new Map(found).values()];
}

export function parseRequest(prompt: Prompt): ParsedRequest {
  const turns = turnsOf(prompt);
  const asked = turns.filter(({ role, content }) => role === 'user' && !content.some(({ toolResult }) => toolResult));
  const since = turns.slice(turns.findLastIndex((turn) => asked.includes(turn)) + 1);
  const texts = asked.at(-1)?.content.flatMap(({ text }) => text ?? []) ?? [];
  const markup = textOf(turns.flatMap(({ role, content }) => (role === 'user' ? content : [])));
  return {
    question: texts.filter((text) => !FROM_THE_SERVER.test(text)).join('\n'),
    attachments: attachmentsIn(markup),
    latest: asked.map(({ content }) => attachmentsIn(textOf(content))).findLast(({ length }) => length > 0) ?? [],
    unusable: elementsIn(texts.join('\n'), 'attachment').flatMap(({ attributes, inner }) =>
      /could not be read|being processed/.test(inner) ? (attributes.name ?? []) : [],
    ),
    pages: [...new Map(placesIn(markup, 'page').map((place) => [`${place.uploadId}#${place.page}`, place])).values()],
    rounds: since.length / 2,
    results: textOf(since.flatMap(({ content }) => content)),
    canRead: prompt.toolConfig !== undefined,
    markup,
  };
}
