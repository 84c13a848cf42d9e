import { randomUUID } from 'node:crypto';
import { DogearError } from '../errors.ts';
import type { CallRecord, ScanTotals } from '../ledger/records.ts';
import { LIMITS } from '../limits.ts';
import { promptTokensOf } from '../model/usage.ts';
import { sumOf } from '../numbers.ts';
import { allOf, type Change, type Condition, expiredBy } from './expression.ts';
import { isLibrary, userPartition } from './keys.ts';
import type { Scope } from './scope.ts';
import { collect, type Table } from './table.ts';

export const LEASE_MS = 90_000;

export interface Breaker {
  /** Summaries that have failed in a row. */
  failures: number;
  lastFailureAt: number;
}

/** One row for each conversation and each library, in its user's partition. */
export interface Head extends ScanTotals {
  conversationId: string;
  /** Part of every turn's key, so that turns of a deleted conversation or an unfinished import can never be seen. */
  epoch: string;
  /** The opening words of the first message. */
  title?: string;
  /** What the user has called it. It is kept apart from the title, so that no turn can overwrite it. */
  name?: string;
  /** The libraries that the conversation has picked. Until it does, it has the application's. */
  libraryIds?: string[];
  /** The groups that may read a library. */
  readers?: string[];
  /** Every group that a library was ever listed for. */
  listedFor?: Set<string>;
  /** The model that the conversation has picked. */
  modelId?: string;
  createdAt: number;
  updatedAt: number;
  /** Counted against the limit on files. */
  uploadIds?: Set<string>;
  /** How many rows the next turn will have to read. Only a hint. */
  windowRows?: number;
  breaker?: Breaker;
  leaseToken?: string;
  leaseUntil?: number;
  /** The lease whose turn was asked to stop. */
  stopToken?: string;
  deletingSince?: number;
}

export const UNLEASED = { leaseToken: undefined, leaseUntil: undefined, stopToken: undefined };

export const isLive = (head: Head | undefined): boolean => head !== undefined && !head.deletingSince;

/** What a list shows: the user's own name for it, or else its first words. */
export const labelOf = ({ name, title }: Head): string | undefined => name ?? title;

export const newEpoch = (): string => randomUUID().slice(0, 8);

const PREFIX = { conversations: 'HEAD#', libraries: 'LIBRARY#' };
const NOT_DELETING: Condition = { when: 'attribute_not_exists(#deletingSince)' };
const holding = (token: string): Condition => ({ when: '#leaseToken = :token', values: { token } });

/** An id can be used again, and an import changes the epoch, so it is the time of creation that tells heads apart. */
const sameAs = ({ createdAt }: Head): Condition => ({ when: '#createdAt = :createdAt', values: { createdAt } });

export const listHeads = (table: Table, user: string, kind: keyof typeof PREFIX): Promise<Head[]> =>
  collect(table.query<Head>({ pk: userPartition(user), prefix: PREFIX[kind] }));

export function headStore({ address, table, now, expiry }: Scope) {
  const prefix = isLibrary(address) ? PREFIX.libraries : PREFIX.conversations;
  const key = { pk: userPartition(address.user), sk: prefix + address.conversationId };
  const noun = isLibrary(address) ? 'library' : 'conversation';
  const beingDeleted = () => new DogearError('conversation_deleting', `This ${noun} is being deleted.`);
  const get = () => table.get<Head>(key);

  /** Creates the head if need be. One that has expired, and that DynamoDB has yet to remove, starts afresh. */
  async function touch(change: Change, conditions: readonly Condition[], otherwise: DogearError): Promise<Head> {
    const created = { conversationId: address.conversationId, epoch: newEpoch(), createdAt: now() };
    const set = { ...change.set, updatedAt: now(), expiresAt: expiry() };
    const expired = expiredBy(now());
    const condition = allOf([...conditions, NOT_DELETING, { ...expired, when: `NOT ${expired.when}` }]);
    const update = () => table.update<Head>(key, { ...change, set, setIfAbsent: created }, condition);
    const head = (await update()) ?? ((await table.put({ ...key, ...created }, expired)) && (await update()));
    if (head) return head;
    throw isLive(await get()) ? otherwise : beingDeleted();
  }

  return {
    get,

    // Each condition also holds for its own write, which the SDK repeats when an answer is lost.
    acquire: (token: string) =>
      touch(
        { set: { leaseToken: token, leaseUntil: now() + LEASE_MS } },
        [
          {
            when: 'attribute_not_exists(#leaseUntil) OR #leaseUntil < :now OR #leaseToken = :token',
            values: { now: now(), token },
          },
        ],
        new DogearError('turn_running', 'Another turn of this conversation is running. Wait for it, or stop it.'),
      ),

    /**
     * Nothing is stored for a conversation before it has a head, or a deletion would take it for a leftover.
     * A library is made by `create` alone, so that no upload can bring back one that was deleted.
     */
    ensure: () => touch({}, isLibrary(address) ? [{ when: 'attribute_exists(#pk)' }] : [], beingDeleted()),

    create: (change: Change) => touch(change, [], beingDeleted()),

    /** Gives nothing where the head has been deleted since it was read. */
    amend: (head: Head, change: Change) => table.update<Head>(key, change, allOf([NOT_DELETING, sameAs(head)])),

    /** The writer names the head that it saw, or its lease, so that it cannot bring back one that was deleted under it. */
    countUpload(uploadId: string, writer: Head | string) {
      const hasRoom = {
        when: 'attribute_not_exists(#uploadIds) OR size(#uploadIds) < :most OR contains(#uploadIds, :uploadId)',
        values: { most: LIMITS.filesPerConversation, uploadId },
      };
      return touch(
        { add: { uploadIds: new Set([uploadId]) } },
        [hasRoom, typeof writer === 'string' ? holding(writer) : sameAs(writer)],
        new DogearError('too_many_files', `A ${noun} holds at most ${LIMITS.filesPerConversation} files.`),
      );
    },

    uncountUploads: (uploadIds: readonly string[]) =>
      table.update(key, { subtract: { uploadIds: new Set(uploadIds) } }, { when: 'attribute_exists(#uploadIds)' }),

    /** Changes nothing, and gives nothing, once the lease has gone to another worker. */
    updateLeased: (token: string, set: Partial<Head>) => table.update<Head>(key, { set }, holding(token)),

    addScans(head: Head, calls: readonly CallRecord[]) {
      const add: Required<ScanTotals> = {
        scanCalls: calls.length,
        scanInputTokens: sumOf(calls, promptTokensOf),
        scanOutputTokens: sumOf(calls, (call) => call.outputTokens),
        scanCostUsd: sumOf(calls, (call) => call.costUsd),
      };
      return table.update(key, { add }, sameAs(head));
    },

    requestStop: (token: string) => table.update<Head>(key, { set: { stopToken: token } }, holding(token)),

    /** Hides the conversation, and takes the lease from a turn that is running. */
    markDeleting(head: Head) {
      const set = { deletingSince: now(), title: undefined, name: undefined, readers: undefined, ...UNLEASED };
      return table.update<Head>(key, { set }, sameAs(head));
    },

    /** For a lease's holder that has found no turns. A conversation with an upload, sent or not, stays. */
    removeIfEmpty: (token: string) =>
      table.delete(key, { when: '#leaseToken = :token AND attribute_not_exists(#uploadIds)', values: { token } }),

    remove: (head: Head) => table.delete(key, sameAs(head)),
  };
}
