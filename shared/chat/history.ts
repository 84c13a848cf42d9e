import type { Head } from '../store/head.ts';
import { type Checkpoint, FIRST_CHECKPOINT, type LastCall, type Turn } from '../store/turn.ts';
import type { TurnStore } from '../store/turns.ts';
import { latestNotes, MOST_BACKLOG_TURNS } from './notes.ts';

/** Where a new turn starts from. */
export interface History {
  /** The number that the new turn takes. */
  next: number;
  parent?: number;
  /** The parent and its ancestors since the last compaction, oldest first. */
  past: Turn[];
  /** Those, and before them the compacted turns that the notes have yet to capture. */
  loaded: Turn[];
  checkpoint: Checkpoint;
  lastCall?: LastCall;
  /** The turn whose place the new one takes, after an edit or a regenerate. */
  replaced?: Turn;
  /** The newest turn, if it was left running. */
  unfinished?: number;
}

/** The first turn that the prompt or the notes can still want. */
export function oldestNeeded({ keepFrom, notes: { through = keepFrom } }: Checkpoint): number {
  return Math.min(keepFrom, Math.max(through + 1, keepFrom - MOST_BACKLOG_TURNS));
}

/** Reads back to the last compaction and hardly further, so a turn's cost does not grow with the conversation. */
export async function loadHistory(
  turns: TurnStore,
  head: Head,
  message?: { id: string; replaces: boolean },
): Promise<History> {
  let tip: Turn | undefined;
  let replaced: Turn | undefined;
  let loaded: Turn[] = [];
  for await (const turn of turns.lineage({ expected: head.windowRows })) {
    tip ??= turn;
    if (!replaced && turn.messageId === message?.id) [replaced, loaded] = [turn, []];
    else loaded.push(turn);
    const hasEnough = loaded[0] && (turn.parent ?? 0) < oldestNeeded(loaded[0].checkpoint);
    if (hasEnough && (replaced || !message?.replaces)) break;
  }
  const [parent] = loaded;
  const checkpoint = parent?.checkpoint ?? FIRST_CHECKPOINT;
  loaded = loaded.filter((turn) => turn.number >= oldestNeeded(checkpoint)).reverse();
  return {
    next: (tip?.number ?? 0) + 1,
    parent: parent?.number,
    past: loaded.filter((turn) => turn.number >= checkpoint.keepFrom),
    loaded,
    checkpoint: { ...checkpoint, notes: latestNotes(checkpoint.notes, loaded) },
    lastCall: parent && lastCallOf(parent, replaced),
    replaced,
    unfinished: tip?.status === 'running' ? tip.number : undefined,
  };
}

/** The parent's prompt was also sent by a call that never answered, and by a replaced turn that only appended to it. */
function lastCallOf(parent: Turn, replaced?: Turn): LastCall | undefined {
  const wasImported = !parent.ledger.cache;
  if (wasImported) return undefined;
  const at = Math.max(
    parent.lastCall?.at ?? 0,
    parent.startedAt,
    replaced?.ledger.cache === 'warm' ? replaced.startedAt : 0,
  );
  return { estimatedTokens: 0, reportedTokens: 0, ...parent.lastCall, at };
}

/** A turn that has yet to be planned. */
export function turnAfter(
  history: History,
  fields: Pick<Turn, 'messageId' | 'replyId' | 'startedAt' | 'messages'>,
): Turn {
  const { next: number, parent, checkpoint, lastCall } = history;
  return { ...fields, number, parent, status: 'running', checkpoint, lastCall, ledger: { calls: [], events: [] } };
}
