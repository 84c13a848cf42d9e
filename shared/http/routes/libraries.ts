import type { Context } from 'hono';
import pMap from 'p-map';
import { z } from 'zod';
import { findLibrary, groupsOf, type ReadableLibrary } from '../../chat/libraries.ts';
import { DogearError } from '../../errors.ts';
import { copyUpload } from '../../ingest/copy-upload.ts';
import { deleteConversation } from '../../ingest/deletion.ts';
import { LIMITS } from '../../limits.ts';
import { isLive } from '../../store/head.ts';
import { libraryIdOf, newLibraryAddress } from '../../store/keys.ts';
import { nameSchema } from '../filename.ts';
import {
  conversationId,
  conversationOf,
  createRouter,
  DELETED,
  deletionResponse,
  type Env,
  ERROR,
  finishAbandonedDeletions,
  isoDate,
  json,
  jsonBody,
  LIBRARY,
  libraryOf,
  notFound,
  ownLibraryOf,
  conversationParams as params,
  readyUpload,
} from '../routing.ts';
import { type LibraryView, librarySchema, uploadSchema } from '../schemas.ts';
import { uploadViewOf } from './uploads.ts';

const readersSchema = z
  .array(z.string().min(1).max(256))
  .max(LIMITS.groupsPerLibrary)
  .overwrite((groups) => [...new Set(groups)])
  .describe('The groups whose members may read it. `*` stands for every user.');

function viewOf(c: Context<Env>, { id, head, role }: Omit<ReadableLibrary, 'store'>): LibraryView {
  return {
    id,
    name: head.name ?? '',
    role,
    readers: role === 'owner' ? head.readers : undefined,
    files: head.uploadIds?.size ?? 0,
    isDefault: c.var.services.defaultLibraryIds.includes(id),
    createdAt: isoDate(head.createdAt),
  };
}

/** The head remembers each group, so that a deletion finds every listing. DynamoDB has no empty set. */
const listingOf = (readers: readonly string[] = []) =>
  readers.length > 0 ? { listedFor: new Set(readers) } : undefined;

export const libraryRoutes = createRouter()
  .openapi(
    {
      method: 'post',
      path: '/api/libraries',
      summary: 'Make a library.',
      request: { body: jsonBody(z.object({ name: nameSchema, readers: readersSchema.default([]) })) },
      responses: { 201: json(librarySchema, 'The library.'), ...ERROR },
    },
    async (c) => {
      const { store } = c.var.services;
      const { name, readers } = c.req.valid('json');
      if ((await store.user(c.var.user).libraries()).filter(isLive).length >= LIMITS.librariesPerUser) {
        throw new DogearError('library_full', `A user has at most ${LIMITS.librariesPerUser} libraries.`);
      }
      const address = newLibraryAddress(c.var.user);
      await store.listings.add(address, readers);
      const head = await store.conversation(address).head.create({ set: { name, readers }, add: listingOf(readers) });
      return c.json(viewOf(c, { id: libraryIdOf(address), head, role: 'owner' }), 201);
    },
  )
  .openapi(
    {
      method: 'get',
      path: '/api/libraries',
      summary: "The user's own libraries and those that are shared with one of their groups, by name.",
      responses: { 200: json(z.object({ libraries: z.array(librarySchema) }), 'The libraries.'), ...ERROR },
    },
    async (c) => {
      const { services, caller, user } = c.var;
      const [heads, listed] = await Promise.all([
        services.store.user(user).libraries(),
        services.store.listings.libraryIdsFor(groupsOf(services, caller)),
      ]);
      finishAbandonedDeletions(c, heads);
      const own = heads
        .filter(isLive)
        .map(
          (head) => ({ id: libraryIdOf({ user, conversationId: head.conversationId }), head, role: 'owner' }) as const,
        );
      const found = await pMap(listed, (id) => findLibrary(services, caller, id), { concurrency: 32 });
      const shared = found.flatMap((library) => (library?.role === 'reader' ? library : []));
      const libraries = [...own, ...shared].map((library) => viewOf(c, library));
      return c.json({ libraries: libraries.sort((a, b) => a.name.localeCompare(b.name)) }, 200);
    },
  )
  .openapi(
    {
      method: 'get',
      path: LIBRARY,
      summary: 'One library.',
      request: { params },
      responses: { 200: json(librarySchema, 'The library.'), ...ERROR },
    },
    async (c) => c.json(viewOf(c, await libraryOf(c, c.req.valid('param').id)), 200),
  )
  .openapi(
    {
      method: 'patch',
      path: LIBRARY,
      summary: 'Rename a library, or replace its readers.',
      request: { params, body: jsonBody(z.object({ name: nameSchema, readers: readersSchema }).partial()) },
      responses: { 200: json(librarySchema, 'The library.'), ...ERROR },
    },
    async (c) => {
      const library = await ownLibraryOf(c, c.req.valid('param').id);
      const { store } = library;
      const set = c.req.valid('json');
      await c.var.services.store.listings.add(store.address, set.readers ?? []);
      const head = await store.head.amend(library.head, { set, add: listingOf(set.readers) });
      if (!head) throw notFound('library');
      return c.json(viewOf(c, { ...library, head }), 200);
    },
  )
  .openapi(
    {
      method: 'delete',
      path: LIBRARY,
      summary: "Delete a library, its files, and what was drawn from them in anyone's conversations.",
      request: { params },
      responses: { ...DELETED, ...ERROR },
    },
    async (c) => {
      const { store, head } = await ownLibraryOf(c, c.req.valid('param').id);
      return deletionResponse(c, await deleteConversation(c.var.services, store, head));
    },
  )
  .openapi(
    {
      method: 'post',
      path: `${LIBRARY}/copies`,
      summary: "Add a ready file of one of the user's conversations, without uploading or parsing it again.",
      request: { params, body: jsonBody(z.object({ conversationId, uploadId: z.string().max(100) })) },
      responses: { 201: json(uploadSchema, "The library's own copy."), ...ERROR },
    },
    async (c) => {
      const { store } = await ownLibraryOf(c, c.req.valid('param').id);
      const from = c.req.valid('json');
      const conversation = conversationOf(c, from.conversationId);
      const source = await readyUpload(conversation, from.uploadId);
      return c.json(uploadViewOf(await copyUpload(c.var.services, conversation, source, store)), 201);
    },
  );
