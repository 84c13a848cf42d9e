// What a turn removes: the traces of a refused message, the turns that it replaces, and its writes after a deletion.
import pMap from 'p-map';
import type { PromptInputs } from '../context/types.ts';
import type { Checkpoint } from '../conversation/checkpoint.ts';
import { attachmentsOf, type Frozen, type Turn, toolCallsOf } from '../conversation/turn.ts';
import { deleteUpload } from '../ingest/deletion.ts';
import { CONVERSATION_ID } from '../reading/types.ts';
import { isLive } from '../store/head.ts';
import type { StoredTurn } from '../store/turns.ts';
import { isIntact, liveUploads, type UploadRow } from '../store/uploads.ts';
import type { History } from './history.ts';
import { uploadsInReach } from './libraries.ts';
import type { TurnContext } from './types.ts';

/** Deletes the uploads made for a message that was refused, and the conversation too if that was its first message. */
export async function removeRefused(
  { services, conversation, lease }: TurnContext,
  created: readonly UploadRow[],
  isFirst: boolean,
): Promise<void> {
  await Promise.all(created.map((row) => deleteUpload(services, conversation, row)));
  if (isFirst) await conversation.head.removeIfEmpty(lease.token);
}

const writtenIn = ({ compaction, notes }: Partial<Checkpoint>): Frozen[] =>
  [compaction?.summary, compaction?.notes, notes?.frozen].flatMap((frozen) => frozen ?? []);

const readBackIn = ({ messages }: Pick<Turn, 'messages'>): Frozen[] =>
  toolCallsOf(messages)
    .filter(({ use }) => use.input.upload_id === CONVERSATION_ID)
    .flatMap(({ result }) => result.blocks.flatMap((block) => (block.kind === 'readText' ? block.frozen : [])));

const writtenBy = ({ saved, capture, messages }: StoredTurn): Frozen[] => [
  ...readBackIn({ messages }),
  ...writtenIn('whole' in saved ? saved.whole : saved.changes),
  ...writtenIn({ notes: capture?.notes }),
];

/**
 * Words that were edited away leave storage too: the replaced turns' messages, the summaries, notes and reads that were
 * made of them, and the uploads that the server had made of their long messages and results.
 */
export async function eraseReplaced(
  { services, conversation, lease }: TurnContext,
  history: History,
  checkpoint: Checkpoint,
  { past, running, uploads }: PromptInputs,
): Promise<void> {
  const { replaced } = history;
  if (replaced.length === 0) return;
  const kept = [
    ...[history.inherited, history.checkpoint, checkpoint].flatMap(writtenIn),
    ...[...past, running].flatMap(readBackIn),
  ];
  const keptTexts = new Set(kept.map(({ hash }) => hash));
  const keptFiles = new Set(checkpoint.files.map(({ uploadId }) => uploadId));
  const made = attachmentsOf(replaced.flatMap(({ messages }) => messages)).filter(
    ({ uploadId, origin }) => (origin === 'paste' || origin === 'result') && !keptFiles.has(uploadId),
  );
  // A tool may return the same bytes as a file that the user uploaded, and so share its upload. That one must stay.
  const rows = liveUploads(uploads).filter((row) =>
    made.some((file) => file.uploadId === row.uploadId && file.name === row.filename),
  );

  const turns = conversation.turns(lease.head.epoch);
  async function erase(turn: StoredTurn): Promise<void> {
    // Its notes may have been captured since the history was loaded.
    const capture = await turns.erase(turn.number);
    const texts = writtenBy({ ...turn, capture }).filter(({ hash }) => !keptTexts.has(hash));
    await Promise.all(texts.map(conversation.frozen.remove));
  }
  const removals: (() => Promise<unknown>)[] = [
    ...replaced.map((turn) => () => erase(turn)),
    ...rows.map((row) => () => deleteUpload(services, conversation, row)),
  ];
  await pMap(removals, (remove) => remove(), { concurrency: 16, stopOnError: false });
}

/**
 * A deletion cannot remove what is written after it. So a worker that has finished checks whether the conversation or
 * a file was deleted meanwhile, and removes what it has written for them.
 */
export async function sweepOwnWrites(context: TurnContext, turns: readonly number[]): Promise<void> {
  const { conversation, lease } = context;
  const { frozen } = conversation;
  const { epoch } = lease.head;
  const [head, uploads] = await Promise.all([
    conversation.head.get(),
    frozen.written.length > 0 ? uploadsInReach(context) : new Map(),
  ]);
  const isDeleted = !isLive(head) || head?.epoch !== epoch;
  const orphans = frozen.written.filter((written) => isDeleted || !isIntact(written, uploads));
  await Promise.all([...orphans.map(frozen.remove), isDeleted && conversation.turns(epoch).remove(turns)]);
}
