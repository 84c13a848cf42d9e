import { type Checkpoint, FIRST_CHECKPOINT, restoreCheckpoint } from '../conversation/checkpoint.ts';
import type { LastCall, Notes, Turn } from '../conversation/turn.ts';
import type { Head } from '../store/head.ts';
import { sha256Of } from '../store/keys.ts';
import type { StoredTurn, TurnStore } from '../store/turns.ts';

/** Where a new turn starts from. */
export interface History {
  /** The conversation's last turn. The new one takes the next number. */
  last?: StoredTurn;
  parent?: StoredTurn;
  /** The parent and its ancestors, oldest first, as far back as `oldestNeeded`. */
  loaded: Turn[];
  /** The parent's checkpoint as it is stored, against which the new turn's changes are saved. */
  inherited: Checkpoint;
  /** The same, with the notes that were captured after it was stored. */
  checkpoint: Checkpoint;
  lastCall?: LastCall;
  /** The turns that the new one replaces, oldest first. The first of them has the same message id. */
  replaced: StoredTurn[];
}

/** When captures of notes have failed, each later capture takes at most this many of the turns that were missed. */
export const MOST_BACKLOG_TURNS = 16;

/** The number of the oldest turn that is still in the prompt, or has yet to be read for the notes. */
export function oldestNeeded({ keepFrom, notes: { through = keepFrom } }: Checkpoint): number {
  return Math.min(keepFrom, Math.max(through + 1, keepFrom - MOST_BACKLOG_TURNS));
}

/** Four characters for each turn's message id. Two ids may share them, which only costs a read of the older turns. */
export const idHashesOf = (turns: readonly Pick<Turn, 'messageId'>[]): string =>
  turns.map(({ messageId }) => Buffer.from(sha256Of(messageId), 'hex').toString('base64', 0, 3)).join('');

/**
 * Reads back to the last compaction and hardly further, so a turn's cost does not grow with the conversation.
 * `replaces` is the new message's id, which may be that of any earlier turn, or `last` for the last turn.
 */
export async function loadHistory(
  turns: TurnStore,
  head: Head,
  replaces?: { messageId: string } | 'last',
): Promise<History> {
  const lineage = turns.lineage({ expected: head.windowRows });
  /** Newest first. */
  const read: StoredTurn[] = [];

  async function readTo(index: number): Promise<StoredTurn | undefined> {
    while (read.length <= index) {
      const { done, value } = await lineage.next();
      if (done) break;
      read.push(value);
    }
    return read[index];
  }

  /** The checkpoint of a turn. All the turns that a child of it needs have then been read. */
  async function checkpointAt(index: number): Promise<Checkpoint> {
    let base = index;
    while ('changes' in ((await readTo(base))?.saved ?? {})) base++;
    const checkpoint = read
      .slice(index, base + 1)
      .reduceRight((parent, { saved }) => restoreCheckpoint(parent, saved), FIRST_CHECKPOINT);
    for (let next = index; ((await readTo(next))?.parent ?? 0) >= oldestNeeded(checkpoint); ) next++;
    return checkpoint;
  }

  async function countReplaced({ compaction }: Checkpoint): Promise<number> {
    if (typeof replaces !== 'object') return replaces && read[0] ? 1 : 0;
    const find = () => read.findIndex(({ messageId }) => messageId === replaces.messageId) + 1;
    const mayBeCompacted = compaction && (compaction.idHashes?.includes(idHashesOf([replaces])) ?? true);
    if (!find() && mayBeCompacted) await readTo(Infinity);
    return find();
  }

  const latest = await checkpointAt(0);
  const count = await countReplaced(latest);
  const inherited = count > 0 ? await checkpointAt(count) : latest;
  const checkpoint = { ...inherited };
  // Formats 1 and 2 have no hashes. They are made once, and the new turn stores them.
  if (typeof replaces === 'object' && inherited.compaction && inherited.compaction.idHashes === undefined) {
    await readTo(Infinity);
    const compacted = read.slice(count).filter(({ number }) => number < inherited.keepFrom);
    checkpoint.compaction = { ...inherited.compaction, idHashes: idHashesOf(compacted) };
  }

  const parent = read[count];
  const replaced = read.slice(0, count).reverse();
  const loaded = read
    .slice(count)
    .filter(({ number }) => number >= oldestNeeded(inherited))
    .reverse();
  checkpoint.notes = latestNotes(inherited.notes, loaded);
  // An imported turn was never sent, so nothing of it is cached.
  const lastCall = parent && inherited.fingerprint ? lastCallOf(parent, replaced[0]) : undefined;
  return { last: read[0], parent, loaded, inherited, checkpoint, lastCall, replaced };
}

/** Notes are captured after their turn is committed, so a turn's row may hold newer ones than its checkpoint. */
function latestNotes(notes: Notes, turns: readonly Turn[]): Notes {
  const captured = turns.findLast((turn) => turn.capture?.notes)?.capture?.notes;
  return captured && (captured.through ?? 0) > (notes.through ?? 0) ? captured : notes;
}

/**
 * The parent's last call, dated by when its prompt last reached the cache. A call that never answered has sent that
 * prompt too, and so has a replaced turn that only appended to it.
 */
function lastCallOf(parent: Turn, replaced?: Turn): LastCall {
  const at = Math.max(parent.lastCall?.at ?? 0, parent.startedAt, replaced?.onlyAppended ? replaced.startedAt : 0);
  return { estimatedTokens: 0, reportedTokens: 0, ...parent.lastCall, at };
}

/** The stored turns before the one numbered `before`, oldest first. */
export async function turnsBefore(turns: TurnStore, before: number): Promise<Turn[]> {
  const found: Turn[] = [];
  for await (const turn of turns.lineage()) if (turn.number < before) found.push(turn);
  return found.reverse();
}
