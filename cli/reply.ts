import { CUT_SHORT } from '../client/cut-short.ts';
import type { Chunk, Upload } from '../client/index.ts';
import { spellOutCitations } from '../shared/text/citations.ts';
import { CommandError } from './failure.ts';
import { remark } from './terminal.ts';

export interface Reply {
  answer: string;
  /** The distinct pages that it cites and that exist, in its order. */
  citations: { file: string; page: number }[];
}

const AWAITS_APPROVAL =
  'The reply is unfinished: a tool call needs approval, which a command cannot give. Use the chat page or the client.';

/** Passes a reply on line by line, since a citation may be split over any number of deltas. */
export async function followReply(
  chunks: AsyncIterable<Chunk>,
  uploads: readonly Upload[],
  onLine: (line: string) => void,
): Promise<Reply> {
  const lines: string[] = [];
  const citations: Reply['citations'] = [];
  let pending = '';
  function take(text: string): void {
    const ended = (pending + text).split('\n');
    pending = ended.pop() ?? '';
    for (const line of ended.map((each) => plainLine(each, uploads))) {
      lines.push(line);
      onLine(line);
    }
  }

  for await (const chunk of chunks) {
    if (chunk.type === 'text-delta') take(chunk.delta);
    if (chunk.type === 'text-end' && pending) take('\n');
    if (chunk.type === 'source-document') {
      citations.push({ file: chunk.filename, page: chunk.providerMetadata.dogear.page });
    }
    if (chunk.type === 'finish') {
      const { status, cutShort } = chunk.messageMetadata;
      if (status === 'stopped') throw new CommandError('stopped', 'The reply was stopped.');
      if (cutShort) remark(CUT_SHORT[cutShort]);
      if (chunk.finishReason === 'tool-calls') remark(AWAITS_APPROVAL);
    }
  }
  return { answer: lines.join('\n'), citations };
}

/** A line of Markdown for a terminal. A citation names its file only where there are several. */
function plainLine(line: string, uploads: readonly Upload[]): string {
  const named = uploads.length > 1 ? uploads : [];
  const cited = spellOutCitations(line, (id) => named.find(({ uploadId }) => uploadId === id)?.filename);
  // A quotation's backslashes are Markdown's. Elsewhere they may be code's.
  return cited.startsWith('>') ? cited.replace(/\\([\\`*_[\]<])/g, '$1').trimEnd() : cited;
}
