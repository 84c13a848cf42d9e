import { openTurn } from '../../chat/open-turn.ts';
import { runTurn } from '../../chat/run-turn.ts';
import { conversationOf, createRouter, ERROR, jsonBody } from '../routing.ts';
import { chatRequestSchema, turnRequestOf } from '../ui/request.ts';
import { createUiStream, UI_STREAM_HEADERS } from '../ui/stream.ts';

export const chatRoutes = createRouter().openapi(
  {
    method: 'post',
    path: '/api/chat',
    summary: "One turn, answered as the AI SDK's UI message stream.",
    request: { body: jsonBody(chatRequestSchema) },
    responses: { 200: { description: 'Server-sent events.' }, ...ERROR },
  },
  async (c) => {
    const { services } = c.var;
    const receivedAt = services.now();
    const body = c.req.valid('json');
    const open = await openTurn(services, conversationOf(c, body.id), turnRequestOf(body), c.env.remainingMs());
    const { stream, observer } = createUiStream(open.active);
    // The turn does not depend on the response, so it is finished and stored after a disconnect too.
    c.env.waitUntil(runTurn(open, observer, { receivedAt, remainingMs: () => c.env.remainingMs() }));
    return c.body(stream, 200, UI_STREAM_HEADERS);
  },
);
