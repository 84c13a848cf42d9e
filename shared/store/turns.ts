import pMap from 'p-map';
import { type Checkpoint, FIRST_CHECKPOINT, type SavedCheckpoint, type ShownFile } from '../conversation/checkpoint.ts';
import type { Turn, TurnWithLedger } from '../conversation/turn.ts';
import { expiredBy } from './expression.ts';
import { VERSIONS } from './format.ts';
import { conversationPartition, folderOf, sha256Of } from './keys.ts';
import type { Scope } from './scope.ts';
import { collect } from './table.ts';

/** Well under DynamoDB's 400 KB, since every later turn of the window reads the row again. */
const INLINE_BYTES = 100_000;

export type StoredTurn = Turn & { saved: SavedCheckpoint };
export type TurnToStore = TurnWithLedger & { saved: SavedCheckpoint };

const RECORD_FIELDS = [
  'number',
  'parent',
  'status',
  'messageId',
  'replyId',
  'startedAt',
  'capture',
  'feedback',
] as const;

/** A turn without its messages. */
export type TurnRecord = Pick<Turn, (typeof RECORD_FIELDS)[number]>;

type Body = Omit<StoredTurn, keyof TurnRecord>;

/** JSON text is read faster than nested attributes, and keeps the order of keys, on which the prompt's bytes depend. */
type Row = TurnRecord & { body?: string; bodyKey?: string };

/** A retention period that is set later removes old objects and leaves their rows. The conversation must still open. */
const EXPIRED_BODY: Body = {
  messages: [{ role: 'user', blocks: [{ kind: 'text', text: '[This turn has expired.]' }] }],
  saved: { whole: FIRST_CHECKPOINT },
};

/** Up to format 2, every turn held a whole checkpoint, under other names, and a short PDF could be a native block. */
interface FirstFormatBody extends Omit<Body, 'saved'> {
  checkpoint: Omit<Checkpoint, 'files'> & {
    showings: (Omit<ShownFile, 'form'> & { form: ShownFile['form'] | 'native' })[];
    plainThrough?: number;
    toolOffered?: boolean;
  };
}

function upgraded(body: Body | FirstFormatBody): Body {
  if ('saved' in body) return body;
  const { checkpoint, ...rest } = body;
  const { showings, plainThrough: textOnlyThrough, toolOffered: _, ...kept } = checkpoint;
  const files = showings.map(({ form, ...file }) => ({ ...file, form: form === 'native' ? 'text' : form }));
  return { ...rest, saved: { whole: { ...kept, files, textOnlyThrough } } };
}

export type TurnStore = ReturnType<typeof turnStore>;

export function turnStore({ address, table, bucket, now, expiry }: Scope, epoch: string) {
  const pk = conversationPartition(address);
  const prefix = `TURN#${epoch}#`;
  const keyOf = (number: number) => ({ pk, sk: prefix + String(number).padStart(9, '0') });
  const folder = `${folderOf('data', address)}turns/${epoch}/`;

  async function rowOf({ number, parent, status, messageId, replyId, startedAt, ledger, ...rest }: TurnToStore) {
    const messages = rest.messages.map(({ role, blocks }) => ({
      role,
      blocks: blocks.filter((block) => block.kind !== 'reasoning'),
    }));
    const body = JSON.stringify({ ...rest, messages });
    const fields = { number, parent, status, messageId, replyId, startedAt, ledger: JSON.stringify(ledger) };
    const row = { ...keyOf(number), ...fields, v: VERSIONS.savedChanges, expiresAt: expiry() };
    if (Buffer.byteLength(body) <= INLINE_BYTES) return { ...row, body };
    const bodyKey = `${folder}${number}/${sha256Of(body)}`;
    await bucket.put(bodyKey, body, VERSIONS.savedChanges);
    return { ...row, bodyKey };
  }

  async function turnOf({ body, bodyKey, ...record }: Row): Promise<StoredTurn> {
    const json = body ?? (bodyKey && (await bucket.cached(bodyKey, String)));
    return { ...record, ...(json ? upgraded(JSON.parse(json)) : EXPIRED_BODY) };
  }

  /** The last turn, or the turn `from`, and then each one's parent. Replaced turns are passed over. */
  async function* rowsOfLineage(
    attributes: readonly string[],
    { from, expected }: { from?: number; expected?: number },
  ) {
    const upTo = from === undefined ? undefined : keyOf(from).sk;
    let wanted = from;
    for await (const row of table.query<Row>({ pk, prefix, upTo, attributes, newestFirst: true, expected })) {
      if (wanted !== undefined && row.number !== wanted) continue;
      yield row;
      if (row.parent === undefined) return;
      wanted = row.parent;
    }
  }

  async function newestUpTo(most: number): Promise<number | undefined> {
    for await (const { number } of rowsOfLineage(['number', 'parent'], {})) if (number <= most) return number;
  }

  const amend = (number: number, set: Record<string, unknown>, when = 'attribute_exists(#pk)') =>
    table.update<Row>(keyOf(number), { set }, { when, values: { running: 'running' } });

  return {
    /** The conversation as it stands, newest first. `upTo` is a cursor, and can never lead to a replaced turn. */
    async *lineage({ upTo, expected }: { upTo?: number; expected?: number } = {}): AsyncGenerator<StoredTurn> {
      const from = upTo === undefined ? undefined : await newestUpTo(upTo);
      if (upTo !== undefined && from === undefined) return;
      for await (const row of rowsOfLineage([...RECORD_FIELDS, 'body', 'bodyKey'], { from, expected })) {
        yield await turnOf(row);
      }
    },

    /** Every turn that was ever taken, oldest first. */
    async records(): Promise<(TurnRecord & Pick<TurnWithLedger, 'ledger'>)[]> {
      const attributes = [...RECORD_FIELDS, 'ledger'];
      const rows = await collect(table.query<TurnRecord & { ledger: string }>({ pk, prefix, attributes }));
      return rows.map((row) => ({ ...row, ledger: JSON.parse(row.ledger) }));
    },

    /** The newest turn with this message, the user's or the reply. */
    async find(id: string): Promise<TurnRecord | undefined> {
      const query = { pk, prefix, attributes: RECORD_FIELDS, newestFirst: true, expected: 10 };
      for await (const row of table.query<TurnRecord>(query)) {
        if (row.replyId === id || row.messageId === id) return row;
      }
    },

    /** `writer` is the lease's token. False where another worker has taken this number. */
    async start(turn: TurnToStore, writer: string): Promise<boolean> {
      const { when, values } = expiredBy(now());
      const isFree = {
        when: `attribute_not_exists(#pk) OR #writer = :writer OR ${when}`,
        values: { ...values, writer },
      };
      return table.put({ ...(await rowOf(turn)), writer }, isFree);
    },

    /** False where the turn has been sealed or deleted since. A save that arrives late cannot undo the commit. */
    async save(turn: TurnToStore, writer: string): Promise<boolean> {
      const isOpen = {
        when: '#writer = :writer AND #status IN (:running, :status)',
        values: { writer, running: 'running', status: turn.status },
      };
      return table.put({ ...(await rowOf(turn)), writer }, isOpen);
    },

    /** Ends a turn whose lease has lapsed, so that its worker can change nothing. False where it ended by itself. */
    seal: async (number: number) =>
      Boolean(await amend(number, { status: 'interrupted', writer: undefined }, '#status = :running')),

    /** False where the turn has been deleted, or its words erased. */
    async annotate(number: number, fields: Pick<Turn, 'capture' | 'feedback'>): Promise<boolean> {
      const row = await amend(number, fields);
      return Boolean(row?.body ?? row?.bodyKey);
    },

    /** Removes the words of a replaced turn, and gives its capture. Its ledger stays, since what was spent stays spent. */
    async erase(number: number): Promise<Turn['capture']> {
      const row = await table.get<Row>(keyOf(number));
      if (row?.bodyKey) await Promise.all([bucket.deleteUnder(row.bodyKey), bucket.deleteUnder(`${folder}${number}/`)]);
      return (await amend(number, { body: undefined, bodyKey: undefined }))?.capture;
    },

    saveAll: async (turns: readonly TurnToStore[]) => table.putAll(await pMap(turns, rowOf, { concurrency: 16 })),

    /** For turns that were written into an epoch that is not, or no longer, the head's. */
    async remove(numbers: readonly number[]): Promise<void> {
      await Promise.all([table.deleteAll(numbers.map(keyOf)), bucket.deleteUnder(folder)]);
    },
  };
}
