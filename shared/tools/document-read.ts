import { readDocument } from '../reading/read.ts';
import { documentReadSpec } from '../reading/tool-spec.ts';
import type { PagesByUpload } from '../reading/types.ts';
import { formatRanges } from '../text/ranges.ts';
import type { Tool } from './tool.ts';

export const listPages = (pages: PagesByUpload): string =>
  Object.entries(pages)
    .flatMap(([uploadId, numbers]) => (numbers.length ? `${uploadId} pages ${formatRanges(numbers)}` : []))
    .join('; ');

/** The marker of a read or of excerpts that have left the prompt. It says what to read to get them back. */
export const noLongerShown = (what: string, pages: PagesByUpload): string =>
  `[No longer shown: ${listPages(pages) || what}]`;

export const documentRead: Tool = {
  spec: documentReadSpec,
  onlyReadsUploads: true,
  needsApproval: async () => false,
  async run({ input }, context) {
    const { status, mode, blocks, sources, pages } = await readDocument(input, context);
    return { status, parts: blocks, sources, read: { mode, pages } };
  },
  shrink: ({ read }) => read && noLongerShown(`${read.mode} result`, read.pages),
};
