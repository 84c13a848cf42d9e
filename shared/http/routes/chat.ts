import { openTurn } from '../../chat/open-turn.ts';
import { DogearError } from '../../errors.ts';
import { conversationOf, createRouter, ERROR, json, jsonBody } from '../routing.ts';
import { modelListSchema } from '../schemas.ts';
import { chatRequestSchema, turnRequestOf } from '../ui/request.ts';
import { createUiStream, UI_STREAM_HEADERS } from '../ui/stream.ts';
import { languageOf } from '../upload-hints.ts';

export const chatRoutes = createRouter()
  .openapi(
    {
      method: 'post',
      path: '/api/chat',
      summary: "One turn, answered as the AI SDK's UI message stream.",
      request: { body: jsonBody(chatRequestSchema) },
      responses: { 200: { description: 'Server-sent events.' }, ...ERROR },
    },
    async (c) => {
      const { services, caller } = c.var;
      const body = c.req.valid('json');
      if (body.model !== undefined && services.chatModel(body.model).profile.id !== body.model) {
        throw new DogearError('bad_request', 'model: expected one of those that GET /api/models lists');
      }
      const request = { ...turnRequestOf(body, caller), language: languageOf(c) };
      const open = await openTurn(services, conversationOf(c, body.id), request, () => c.env.remainingMs());
      const { stream, observer } = createUiStream(open.turn, { isContinued: 'approvals' in request });
      // The turn does not depend on the response, so it is finished and stored after a disconnect too.
      c.env.waitUntil(open.run(observer));
      return c.body(stream, 200, UI_STREAM_HEADERS);
    },
  )
  .openapi(
    {
      method: 'get',
      path: '/api/models',
      summary: 'The models that a conversation may pick. The first is the default.',
      responses: { 200: json(modelListSchema, 'The models.'), ...ERROR },
    },
    (c) => c.json({ models: c.var.services.models.map(({ profile: { id, name } }) => ({ id, name })) }, 200),
  );
