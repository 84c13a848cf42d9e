import type { Head } from '../store/head.ts';
import { type Checkpoint, FIRST_CHECKPOINT, type LastCall, type Turn } from '../store/turn.ts';
import type { TurnStore } from '../store/turns.ts';
import { latestNotes } from './notes.ts';

/** Where a new turn starts from. */
export interface History {
  /** The number that the new turn takes. */
  next: number;
  parent?: number;
  /** The parent and its ancestors since the last compaction, oldest first. */
  past: Turn[];
  checkpoint: Checkpoint;
  lastCall?: LastCall;
  /** Whether the new turn takes the place of an earlier one. */
  rewound: boolean;
  /** The newest turn, if it was left running. */
  unfinished?: number;
}

/** Reads back to the last compaction and no further, so a turn's cost does not grow with the conversation. */
export async function loadHistory(
  turns: TurnStore,
  head: Head,
  message?: { id: string; replaces: boolean },
): Promise<History> {
  let tip: Turn | undefined;
  let kept: Turn[] = [];
  let rewound = false;
  for await (const turn of turns.lineage({ expected: head.windowRows })) {
    tip ??= turn;
    if (!rewound && turn.messageId === message?.id) [kept, rewound] = [[], true];
    else kept.push(turn);
    const hasWindow = kept[0] && (turn.parent ?? 0) < kept[0].checkpoint.keepFrom;
    if (hasWindow && (rewound || !message?.replaces)) break;
  }
  const [parent] = kept;
  const checkpoint = parent?.checkpoint ?? FIRST_CHECKPOINT;
  const past = kept.filter((turn) => turn.number >= checkpoint.keepFrom).reverse();
  return {
    next: (tip?.number ?? 0) + 1,
    parent: parent?.number,
    past,
    checkpoint: { ...checkpoint, notes: latestNotes(checkpoint.notes, past) },
    lastCall: parent?.lastCall,
    rewound,
    unfinished: tip?.status === 'running' ? tip.number : undefined,
  };
}

/** A turn that has yet to be planned. */
export function turnAfter(
  history: History,
  fields: Pick<Turn, 'messageId' | 'replyId' | 'startedAt' | 'messages'>,
): Turn {
  const { next: number, parent, checkpoint, lastCall } = history;
  return { ...fields, number, parent, status: 'running', checkpoint, lastCall, ledger: { calls: [], events: [] } };
}
