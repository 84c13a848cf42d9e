import { z } from 'zod';
import { contextView } from '../../chat/context-view.ts';
import { totalsOf } from '../../ledger/totals.ts';
import { callsFor } from '../../store/uploads.ts';
import {
  CONVERSATION,
  conversationOf,
  conversationParams,
  createRouter,
  ERROR,
  existingHead,
  isoDate,
  json,
  jsonBody,
  librariesOf,
  notFound,
} from '../routing.ts';
import { contextSchema, ledgerSchema } from '../schemas.ts';

export const insightRoutes = createRouter()
  .openapi(
    {
      method: 'get',
      path: `${CONVERSATION}/context`,
      summary: "What the next turn would send: each block's kind, form and tokens. Changes nothing.",
      request: { params: conversationParams },
      responses: { 200: json(contextSchema, 'The next request.'), ...ERROR },
    },
    async (c) => {
      const conversation = conversationOf(c, c.req.valid('param').id);
      const head = await existingHead(conversation);
      return c.json(await contextView(c.var.services, conversation, head, await librariesOf(c, head)), 200);
    },
  )
  .openapi(
    {
      method: 'get',
      path: `${CONVERSATION}/ledger`,
      summary: "Every turn's calls and events, rewound turns included, and their totals.",
      request: { params: conversationParams },
      responses: { 200: json(ledgerSchema, 'The ledger.'), ...ERROR },
    },
    async (c) => {
      const conversation = conversationOf(c, c.req.valid('param').id);
      const [head, uploads] = await Promise.all([existingHead(conversation), conversation.uploads.all()]);
      const turns = (await conversation.turns(head.epoch).records()).map(({ ledger, capture, ...record }) => ({
        number: record.number,
        status: record.status,
        messageId: record.messageId,
        replyId: record.replyId,
        startedAt: isoDate(record.startedAt),
        feedback: record.feedback,
        ...ledger,
        calls: [...ledger.calls, ...(capture?.calls ?? [])],
        events: [...ledger.events, ...(capture?.events ?? [])],
      }));
      return c.json({ turns, totals: totalsOf(turns, [...uploads.values()].flatMap(callsFor), head) }, 200);
    },
  )
  .openapi(
    {
      method: 'put',
      path: `${CONVERSATION}/messages/{messageId}/feedback`,
      summary: "Rate a reply with 1 or -1, or take the rating back with `null`. The rating joins its turn's ledger.",
      request: {
        params: conversationParams.extend({ messageId: z.string() }),
        body: jsonBody(z.object({ value: z.literal([1, -1]).nullable() })),
      },
      responses: { 204: { description: 'Stored.' }, ...ERROR },
    },
    async (c) => {
      const { id, messageId } = c.req.valid('param');
      const value = c.req.valid('json').value ?? undefined;
      const conversation = conversationOf(c, id);
      const turns = conversation.turns((await existingHead(conversation)).epoch);
      const turn = await turns.find(messageId);
      if (!turn || turn.status === 'running') throw notFound('finished message');
      await turns.annotate(turn.number, { feedback: value });
      if (turn.feedback !== value) {
        // The rating that is replaced counts as -1, so that the sums are those of the ratings that stand.
        const change = (rating: 1 | -1) => Number(value === rating) - Number(turn.feedback === rating);
        const values = { FeedbackUp: change(1), FeedbackDown: change(-1) };
        await c.var.services.metrics.emit([{ values }], { conversation: id, turn: turn.number });
      }
      return c.body(null, 204);
    },
  );
