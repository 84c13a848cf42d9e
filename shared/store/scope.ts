import type { Bucket } from './bucket.ts';
import type { Address } from './keys.ts';
import type { Table } from './table.ts';

/** What each part of one conversation's store works with. */
export interface Scope {
  address: Address;
  table: Table;
  bucket: Bucket;
  now(): number;
  /** The `expiresAt` of an item written now, if there is a retention period. */
  expiry(): number | undefined;
}
