import type { Context } from 'hono';
import { z } from 'zod';
import { importConversation } from '../../chat/import.ts';
import { isLeased, stopTurn } from '../../chat/lease.ts';
import { withLibraries } from '../../chat/libraries.ts';
import type { Turn } from '../../conversation/turn.ts';
import { deleteConversation } from '../../ingest/deletion.ts';
import { asTyped, fold } from '../../reading/search/fold.ts';
import { type Head, labelOf } from '../../store/head.ts';
import { liveUploads } from '../../store/uploads.ts';
import { converseHistorySchema, incomingOfConverse } from '../converse-history.ts';
import { nameSchema } from '../filename.ts';
import {
  CONVERSATION,
  conversationOf,
  conversationParams,
  createRouter,
  DELETED,
  deletionResponse,
  type Env,
  ERROR,
  existingHead,
  finishAbandonedDeletions,
  isoDate,
  json,
  jsonBody,
  librariesOf,
  notFound,
} from '../routing.ts';
import { type ConversationList, conversationListSchema, conversationSchema } from '../schemas.ts';
import { uiMessagesOf } from '../ui/messages.ts';
import { languageOf } from '../upload-hints.ts';

type Row = ConversationList['conversations'][number];

const CONVERSATIONS_A_PAGE = 50;
const TURNS_A_PAGE = 100;

/** Sorts as text in the order of the list, so it also serves as the cursor. */
const rankOf = (head: Head) => `${String(head.updatedAt).padStart(15, '0')}-${head.conversationId}`;

const searchable = (text: string) => fold(asTyped(text));

/** A conversation's row, or nothing where a word of the search is neither in its title nor in the name of a file. */
async function rowOf(c: Context<Env>, head: Head, words: readonly string[]): Promise<Row | undefined> {
  const { conversationId: id, createdAt, updatedAt } = head;
  // The names are read from the uploads' own rows, so that no copy of one can outlast its file.
  const uploads = head.uploadIds ? liveUploads(await conversationOf(c, id).uploads.all()) : [];
  const names = uploads.flatMap(({ status, filename }) => (status === 'failed' ? [] : filename));
  const title = labelOf(head);
  const wanted = words.filter((word) => !searchable(title ?? '').includes(word));
  const matches = wanted.map((word) => names.find((name) => searchable(name).includes(word)));
  if (matches.includes(undefined)) return undefined;
  const files = { files: names.length, firstFile: names[0], matchingFile: matches[0] };
  return { id, title, createdAt: isoDate(createdAt), updatedAt: isoDate(updatedAt), ...files };
}

export const conversationRoutes = createRouter()
  .openapi(
    {
      method: 'get',
      path: '/api/conversations',
      summary:
        "The user's conversations, the latest first. `q` keeps those with all its words in their titles or file names.",
      request: {
        query: z.object({
          q: z.string().max(200).optional(),
          cursor: z
            .string()
            .regex(/^\d{15}-/, 'expected a nextCursor')
            .optional(),
        }),
      },
      responses: { 200: json(conversationListSchema, 'A page of conversations.'), ...ERROR },
    },
    async (c) => {
      const { services, user } = c.var;
      const { cursor = '~', q = '' } = c.req.valid('query');
      const heads = await services.store.user(user).conversations();
      finishAbandonedDeletions(c, heads);
      const rest = heads
        .filter((head) => !head.deletingSince && rankOf(head) < cursor)
        .sort((a, b) => (rankOf(a) < rankOf(b) ? 1 : -1));
      const words = searchable(q).match(/\S+/g) ?? [];
      const found: { head: Head; row: Row }[] = [];
      while (rest.length > 0 && found.length < CONVERSATIONS_A_PAGE) {
        const batch = rest.splice(0, CONVERSATIONS_A_PAGE);
        const rows = await Promise.all(batch.map(async (head) => ({ head, row: await rowOf(c, head, words) })));
        found.push(...rows.flatMap(({ head, row }) => (row ? { head, row } : [])));
      }
      const page = found.slice(0, CONVERSATIONS_A_PAGE);
      const last = rest.length > 0 || found.length > page.length ? page.at(-1)?.head : undefined;
      const conversations = page.map(({ row }) => row);
      return c.json({ conversations, nextCursor: last && rankOf(last) }, 200);
    },
  )
  .openapi(
    {
      method: 'get',
      path: CONVERSATION,
      summary: 'The latest 100 turns as UI messages, in order. `nextCursor` leads to older ones.',
      request: {
        params: conversationParams,
        query: z.object({ cursor: z.coerce.number().int().min(1).max(1e8).optional() }),
      },
      responses: { 200: json(conversationSchema, 'A page of messages.'), ...ERROR },
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const { cursor } = c.req.valid('query');
      const conversation = conversationOf(c, id);
      const [head, own] = await Promise.all([existingHead(conversation), conversation.uploads.all()]);
      const open = await librariesOf(c, head);
      const uploads = withLibraries(own, open);
      const turns: Turn[] = [];
      for await (const turn of conversation.turns(head.epoch).lineage({ upTo: cursor, expected: TURNS_A_PAGE })) {
        const hasLapsed = turn.status === 'running' && !isLeased(head, c.var.services.now());
        if (turns.unshift(hasLapsed ? { ...turn, status: 'interrupted' } : turn) === TURNS_A_PAGE) break;
      }
      const nextCursor = turns.length === TURNS_A_PAGE ? turns[0]?.parent?.toString() : undefined;
      const last = cursor === undefined ? turns.at(-1) : undefined;
      const messages = turns.flatMap((turn) => uiMessagesOf(turn, uploads, turn === last));
      const model = c.var.services.chatModel(head.modelId).profile.id;
      const libraries = open.map((library) => library.id);
      return c.json({ id, title: labelOf(head), model, libraries, messages, nextCursor }, 200);
    },
  )
  .openapi(
    {
      method: 'patch',
      path: CONVERSATION,
      summary: 'Rename the conversation. With `null`, its title is that of its first message again.',
      request: { params: conversationParams, body: jsonBody(z.object({ title: nameSchema.nullable() })) },
      responses: { 204: { description: 'Renamed.' }, ...ERROR },
    },
    async (c) => {
      const conversation = conversationOf(c, c.req.valid('param').id);
      const set = { name: c.req.valid('json').title ?? undefined };
      if (!(await conversation.head.amend(await existingHead(conversation), { set }))) throw notFound('conversation');
      return c.body(null, 204);
    },
  )
  .openapi(
    {
      method: 'put',
      path: CONVERSATION,
      summary: 'Import a Converse history, its bytes in base64, into a conversation without turns.',
      request: { params: conversationParams, body: jsonBody(z.object({ messages: converseHistorySchema })) },
      responses: { 201: json(z.object({ id: z.string() }), 'Imported.'), ...ERROR },
    },
    async (c) => {
      const { id } = c.req.valid('param');
      const { messages } = c.req.valid('json');
      await importConversation(
        c.var.services,
        conversationOf(c, id),
        (uploads) => incomingOfConverse(messages, uploads),
        { remainingMs: c.env.remainingMs(), language: languageOf(c) },
      );
      return c.json({ id }, 201);
    },
  )
  .openapi(
    {
      method: 'delete',
      path: CONVERSATION,
      summary: 'Delete the conversation and all its uploads.',
      request: { params: conversationParams },
      responses: { ...DELETED, ...ERROR },
    },
    async (c) => {
      const conversation = conversationOf(c, c.req.valid('param').id);
      // A head that is marked already will do, so that a repeated request finishes the work at once.
      const head = await conversation.head.get();
      if (!head) throw notFound('conversation');
      return deletionResponse(c, await deleteConversation(c.var.services, conversation, head));
    },
  )
  .openapi(
    {
      method: 'post',
      path: `${CONVERSATION}/stop`,
      summary: 'End the running turn, keeping what it has written.',
      request: { params: conversationParams },
      responses: { 204: { description: 'No turn is running any more.' }, ...ERROR },
    },
    async (c) => {
      const conversation = conversationOf(c, c.req.valid('param').id);
      await stopTurn(c.var.services, conversation, await existingHead(conversation));
      return c.body(null, 204);
    },
  );
