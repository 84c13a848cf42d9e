import { formatPages } from '../../shared/text/ranges.ts';
import type { Attachment } from './parsed-request.ts';

export const DISCLAIMER =
  '*This is the offline stand-in, not a language model: it finds and quotes passages. For real answers, choose one with `--model`.*';

/** A document's text stays text in a reply, which is Markdown. */
export const plain = (text: string): string => text.replace(/^#+ /, '').replace(/[\\`*[\]<]|\b_|_\b/g, '\\$&');

export const citation = ({ uploadId, unit }: Pick<Attachment, 'uploadId' | 'unit'>, page: number): string =>
  `[${formatPages([page], unit)}](upload:${uploadId}#page=${page})`;

/** Two spaces keep a line break in Markdown. */
export const blockquote = (lines: readonly string[]): string => lines.map((line) => `> ${plain(line)}`).join('  \n');
