import type { Context } from 'hono';
import { z } from 'zod';
import { importConversation } from '../../chat/import.ts';
import { isLeased, stopTurn } from '../../chat/lease.ts';
import type { Turn } from '../../conversation/turn.ts';
import { deleteConversation } from '../../ingest/deletion.ts';
import type { Head } from '../../store/head.ts';
import { converseHistorySchema, incomingOfConverse } from '../converse-history.ts';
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
  isoDate,
  json,
  jsonBody,
  notFound,
} from '../routing.ts';
import { conversationListSchema, conversationSchema } from '../schemas.ts';
import { uiMessagesOf } from '../ui/messages.ts';
import { languageOf } from '../upload-hints.ts';

const CONVERSATIONS_A_PAGE = 50;
const TURNS_A_PAGE = 100;

/** No Lambda lives longer, so nobody is still at work on a deletion that is older. */
const ABANDONED_DELETION_MS = 900_000;

/** Sorts as text in the order of the list, so it also serves as the cursor. */
const rankOf = (head: Head) => `${String(head.updatedAt).padStart(15, '0')}-${head.conversationId}`;

/** A head that is still marked has no marker, or one that was given up on. The list neither waits nor fails for it. */
function finishAbandonedDeletions(c: Context<Env>, heads: readonly Head[]): void {
  const { services } = c.var;
  for (const head of heads) {
    if (services.now() - (head.deletingSince ?? Infinity) <= ABANDONED_DELETION_MS) continue;
    const deletion = deleteConversation(services, conversationOf(c, head.conversationId), head);
    c.env.waitUntil(deletion.catch((error) => services.log.error('deletion_failed', error)));
  }
}

export const conversationRoutes = createRouter()
  .openapi(
    {
      method: 'get',
      path: '/api/conversations',
      summary: "The user's conversations, the latest first.",
      request: {
        query: z.object({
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
      const { cursor = '~' } = c.req.valid('query');
      const heads = await services.store.heads(user);
      finishAbandonedDeletions(c, heads);
      const rest = heads
        .filter((head) => !head.deletingSince && rankOf(head) < cursor)
        .sort((a, b) => (rankOf(a) < rankOf(b) ? 1 : -1));
      const page = rest.slice(0, CONVERSATIONS_A_PAGE);
      const last = rest.length > page.length ? page.at(-1) : undefined;
      const conversations = page.map(({ conversationId: id, title, createdAt, updatedAt }) => ({
        id,
        title,
        createdAt: isoDate(createdAt),
        updatedAt: isoDate(updatedAt),
      }));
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
      const [head, uploads] = await Promise.all([existingHead(conversation), conversation.uploads.all()]);
      const turns: Turn[] = [];
      for await (const turn of conversation.turns(head.epoch).lineage({ upTo: cursor, expected: TURNS_A_PAGE })) {
        const hasLapsed = turn.status === 'running' && !isLeased(head, c.var.services.now());
        if (turns.unshift(hasLapsed ? { ...turn, status: 'interrupted' } : turn) === TURNS_A_PAGE) break;
      }
      const nextCursor = turns.length === TURNS_A_PAGE ? turns[0]?.parent?.toString() : undefined;
      const last = cursor === undefined ? turns.at(-1) : undefined;
      const messages = turns.flatMap((turn) => uiMessagesOf(turn, uploads, turn === last));
      const model = c.var.services.chatModel(head.modelId).profile.id;
      return c.json({ id, title: head.title, model, messages, nextCursor }, 200);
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
