import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { z } from 'zod';
import { findLibrary, libraryIdsOf, openLibraries, type ReadableLibrary } from '../chat/libraries.ts';
import { DogearError } from '../errors.ts';
import { type Deletion, deleteConversation } from '../ingest/deletion.ts';
import type { Services } from '../services.ts';
import { type Head, isLive } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import type { ReadyUpload, Upload } from '../store/uploads.ts';
import type { Caller } from '../tools/tool.ts';
import { errorSchema } from './schemas.ts';

export interface Invocation {
  /** Work that outlives the response. Lambda freezes when its handler returns, so the handler awaits it first. */
  waitUntil(work: Promise<unknown>): void;
  remainingMs(): number;
}

export interface Env {
  Bindings: Invocation;
  /** `user` is the key under which the caller's data is stored. */
  Variables: { services: Services; caller: Caller; user: string };
}

export const CONVERSATION = '/api/conversations/{id}';
export const LIBRARY = '/api/libraries/{id}';
export const conversationId = z.string().regex(/^[\w-]{1,100}$/, 'expected 1 to 100 letters, digits, _ or -');
export const conversationParams = z.object({ id: conversationId });

/** Zod's issues as one 400 that names each field. */
function badRequest(error: z.ZodError): DogearError {
  const issues = error.issues.slice(0, 5).map(({ path, message }) => `${z.core.toDotPath(path) || 'body'}: ${message}`);
  return new DogearError('bad_request', issues.join('; '));
}

export const createRouter = () =>
  new OpenAPIHono<Env>({
    defaultHook(result) {
      if (!result.success) throw badRequest(result.error);
    },
  });

export const json = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  description,
  content: { 'application/json': { schema } },
});

export const jsonBody = <Schema extends z.ZodType>(schema: Schema) => ({ ...json(schema, ''), required: true });

export const ERROR = { default: json(errorSchema, 'An error, with a code and a message.') };

export const notFound = (what: string): DogearError => new DogearError('not_found', `There is no such ${what}.`);

export const conversationOf = ({ var: { services, user } }: Context<Env>, id: string): ConversationStore =>
  services.store.conversation({ user, conversationId: id });

/** A stranger is not told that the library exists. */
export async function libraryOf(c: Context<Env>, id: string): Promise<ReadableLibrary> {
  const library = await findLibrary(c.var.services, c.var.caller, id);
  if (!library) throw notFound('library');
  return library;
}

export async function ownLibraryOf(c: Context<Env>, id: string): Promise<ReadableLibrary> {
  const library = await libraryOf(c, id);
  if (library.role !== 'owner') throw new DogearError('forbidden', "Only a library's owner can change it.");
  return library;
}

/** Those of a conversation's libraries that the caller may read. */
export const librariesOf = ({ var: { services, caller } }: Context<Env>, head: Head) =>
  openLibraries(services, caller, libraryIdsOf(services, head));

/** Something that holds uploads. Conversations and libraries have the same routes for them, and differ only in this. */
export interface Holder {
  path: typeof CONVERSATION | typeof LIBRARY;
  toRead(c: Context<Env>, id: string): Promise<ConversationStore>;
  toChange(c: Context<Env>, id: string): Promise<ConversationStore>;
}

const ownConversation = async (c: Context<Env>, id: string) => conversationOf(c, id);

export const HOLDERS: Holder[] = [
  { path: CONVERSATION, toRead: ownConversation, toChange: ownConversation },
  {
    path: LIBRARY,
    toRead: async (c, id) => (await libraryOf(c, id)).store,
    toChange: async (c, id) => (await ownLibraryOf(c, id)).store,
  },
];

export async function existingHead(conversation: ConversationStore): Promise<Head> {
  const head = await conversation.head.get();
  if (!head || !isLive(head)) throw notFound('conversation');
  return head;
}

/** The head is read too, because a deleted conversation's rows may outlast the request that hid it. */
export async function existingUpload(conversation: ConversationStore, uploadId: string): Promise<Upload> {
  const [upload] = await Promise.all([conversation.uploads.get(uploadId), existingHead(conversation)]);
  if (!upload || upload.status === 'deleted') throw notFound('upload');
  return upload;
}

export async function readyUpload(conversation: ConversationStore, uploadId: string): Promise<ReadyUpload> {
  const upload = await existingUpload(conversation, uploadId);
  if (upload.status !== 'ready') throw new DogearError('upload_not_ready', `The upload is ${upload.status}.`);
  return upload;
}

/** No Lambda lives longer, so nobody is still at work on a deletion that is older. */
const ABANDONED_DELETION_MS = 900_000;

/** Finishes, after the response, the deletions whose second pass never came or was given up on. */
export function finishAbandonedDeletions(c: Context<Env>, heads: readonly Head[]): void {
  const { services } = c.var;
  for (const head of heads) {
    if (services.now() - (head.deletingSince ?? Infinity) <= ABANDONED_DELETION_MS) continue;
    const deletion = deleteConversation(services, conversationOf(c, head.conversationId), head);
    c.env.waitUntil(deletion.catch((error) => services.log.error('deletion_failed', error)));
  }
}

export const DELETED = {
  204: { description: 'Deleted.' },
  202: {
    description: 'Hidden. Storage failed or time ran out, and what is left will be removed without another request.',
  },
};

export const deletionResponse = (c: Context<Env>, deletion: Deletion) =>
  c.body(null, deletion === 'removed' ? 204 : 202);

export const isoDate = (time: number): string => new Date(time).toISOString();
