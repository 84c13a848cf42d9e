// The package exports this file for use in other backends, so it loads no parser and no AWS client.
import { createHash } from 'node:crypto';
import type { ContentBlock, Message, ToolResultContentBlock } from '@aws-sdk/client-bedrock-runtime';
import { type DocumentFacts, parsePlaceholder, placeholderOf } from './placeholder.ts';

/** An upload as `GET …/uploads` lists it. */
export interface KnownUpload {
  uploadId: string;
  filename: string;
  size: number;
  sha256?: string;
  /** Without it, a later entry of the list counts as newer. */
  createdAt?: string | number;
  digest?: { text: string };
}

type AnyBlock = ContentBlock | ToolResultContentBlock;
type Mention = DocumentFacts & { sha256?: string };

/**
 * Turns each inline document and each placeholder of a Converse history into its upload's digest. An inline document
 * without one becomes a placeholder. `uploads` is called once, and not at all where there is no document.
 */
export async function rehydrate(
  messages: readonly Message[],
  uploads: readonly KnownUpload[] | (() => Promise<readonly KnownUpload[]>),
): Promise<Message[]> {
  if (mentionsIn(messages).size === 0) return [...messages];
  // A lookup that fails must not fail the caller's turn.
  const known = typeof uploads === 'function' ? await uploads().catch(() => []) : uploads;
  const matches = matchDocuments(
    messages,
    known.filter((upload) => upload.digest),
  );
  const replace = <Block extends AnyBlock>(block: Block): Block | { text: string } => {
    if ('toolResult' in block && block.toolResult) {
      return { ...block, toolResult: { ...block.toolResult, content: block.toolResult.content?.map(replace) } };
    }
    const match = matches.get(block);
    if (match?.upload?.digest) return { text: match.upload.digest.text };
    return match && block.document ? { text: placeholderOf(match.mention) } : block;
  };
  return messages.map((message) => ({ ...message, content: message.content?.map(replace) }));
}

/** Each document of a history, with its upload: by hash where it has bytes, else by name, size and age, each row once. */
export function matchDocuments<Upload extends KnownUpload>(
  messages: readonly Message[],
  uploads: readonly Upload[],
): Map<AnyBlock, { mention: Mention; upload?: Upload }> {
  const ageOf = (upload: Upload) => new Date(upload.createdAt ?? 0).getTime();
  const newestFirst = uploads.toReversed().sort((a, b) => ageOf(b) - ageOf(a));
  const unclaimed = new Set(newestFirst);
  const matches = [...mentionsIn(messages)].map(([block, mention]) => ({
    block,
    mention,
    upload: undefined as Upload | undefined,
  }));

  // The surer evidence claims its rows first, wherever in the history it stands.
  const rules: ((mention: Mention) => Upload | undefined)[] = [
    ({ sha256 }) => newestFirst.find((upload) => sha256 && upload.sha256 === sha256),
    (mention) => namesakesOf(mention, unclaimed).find((upload) => upload.size === mention.size),
    (mention) => namesakesOf(mention, unclaimed)[0],
  ];
  for (const rule of rules) {
    for (const match of matches) {
      match.upload ??= rule(match.mention);
      if (match.upload) unclaimed.delete(match.upload);
    }
  }
  return new Map(matches.map(({ block, ...match }) => [block, match]));
}

/** Backends fit a file's name to Bedrock's rules (`A B.pdf` is `A B_pdf`), and number the repeats (`A B_pdf_2`). */
function namesakesOf<Upload extends KnownUpload>(
  { name, format, size, sha256 }: Mention,
  uploads: Iterable<Upload>,
): Upload[] {
  const sanitised = (text: string) =>
    text
      .replace(/[^a-zA-Z0-9\s()[\]-]/g, '_')
      .replace(/\s+/g, ' ')
      .trim();
  const names = [name, name.replace(/_\d{1,3}$/, '')].flatMap((base) => [base, `${base}.${format}`]);
  // Bytes that are known to differ are another document, whatever it is called.
  const candidates = [...uploads].filter((upload) => !(sha256 && upload.sha256));
  // Sanitising erases a name in another script, and then the size must speak for it.
  const distinct = candidates.filter(
    (upload) => upload.size === size || /[a-z0-9]/i.test(upload.filename.replace(/\.\w+$/, '')),
  );
  return names.flatMap((wanted) => [
    ...candidates.filter((upload) => upload.filename === wanted),
    ...distinct.filter((upload) => sanitised(upload.filename) === sanitised(wanted)),
  ]);
}

function mentionsIn(messages: readonly Message[]): Map<AnyBlock, Mention> {
  const blocks = messages.flatMap(({ content = [] }) =>
    content.flatMap((block): AnyBlock[] => block.toolResult?.content ?? [block]),
  );
  return new Map(
    blocks.flatMap((block) => {
      const mention = mentionOf(block);
      return mention ? [[block, mention] as const] : [];
    }),
  );
}

function mentionOf({ text, document }: AnyBlock): Mention | undefined {
  if (text !== undefined) return parsePlaceholder(text);
  const bytes = document?.source?.bytes;
  if (!bytes) return undefined;
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return { name: document.name ?? 'document', format: document.format, size: bytes.length, sha256 };
}
