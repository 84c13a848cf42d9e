import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { z } from 'zod';
import { DogearError } from '../errors.ts';
import type { Deletion } from '../ingest/deletion.ts';
import type { Services } from '../services.ts';
import type { Head } from '../store/head.ts';
import type { ConversationStore } from '../store/store.ts';
import type { Upload } from '../store/uploads.ts';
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

export async function existingHead(conversation: ConversationStore): Promise<Head> {
  const head = await conversation.head.get();
  if (!head || head.deletingSince) throw notFound('conversation');
  return head;
}

/** The head is read too, because a deleted conversation's rows may outlast the request that hid it. */
export async function existingUpload(conversation: ConversationStore, uploadId: string): Promise<Upload> {
  const [upload] = await Promise.all([conversation.uploads.get(uploadId), existingHead(conversation)]);
  if (!upload || upload.status === 'deleted') throw notFound('upload');
  return upload;
}

export const DELETED = {
  204: { description: 'Deleted.' },
  202: { description: 'Hidden. Storage failed, and what is left will be removed without another request.' },
};

export const deletionResponse = (c: Context<Env>, deletion: Deletion) =>
  c.body(null, deletion === 'removed' ? 204 : 202);

export const isoDate = (time: number): string => new Date(time).toISOString();
