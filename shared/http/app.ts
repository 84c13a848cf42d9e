import { cors } from 'hono/cors';
import { HTTPException } from 'hono/http-exception';
import { DogearError, ERRORS, failureOf } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import type { Services } from '../services.ts';
import { userKeyOf } from '../store/keys.ts';
import type { Authenticate } from './auth.ts';
import { chatRoutes } from './routes/chat.ts';
import { conversationRoutes } from './routes/conversations.ts';
import { insightRoutes } from './routes/insight.ts';
import { libraryRoutes } from './routes/libraries.ts';
import { meRoutes } from './routes/me.ts';
import { pageRoutes } from './routes/pages.ts';
import { readRoutes } from './routes/read.ts';
import { uploadRoutes } from './routes/uploads.ts';
import { createRouter, HOLDERS, notFound } from './routing.ts';

export const API_DOCUMENT = {
  openapi: '3.1.0',
  info: { title: 'Dogear', version: '1' },
  security: [{ bearer: [] }],
};

/** Every route, without the middleware, so that the manual can list them too. */
export function createRoutes() {
  const routes = createRouter();
  routes.openAPIRegistry.registerComponent('securitySchemes', 'bearer', {
    type: 'http',
    scheme: 'bearer',
    bearerFormat: 'JWT',
  });
  const onFiles = HOLDERS.flatMap((holder) => [uploadRoutes(holder), pageRoutes(holder), readRoutes(holder)]);
  for (const group of [chatRoutes, conversationRoutes, libraryRoutes, ...onFiles, insightRoutes, meRoutes])
    routes.route('/', group);
  return routes;
}

/** The whole API, from a `Request` to a `Response`. The Lambda and the local server are thin edges around it. */
export function createApp(services: Services, authenticate: Authenticate) {
  const { settings, metrics, log } = services;
  const routes = createRoutes();
  const app = createRouter();

  const crossOrigin = cors({
    origin: settings.ALLOWED_ORIGINS,
    exposeHeaders: ['x-vercel-ai-ui-message-stream'],
    maxAge: 3600,
  });
  app.use((c, next) => {
    c.header('cache-control', 'no-store');
    c.header('x-content-type-options', 'nosniff');
    // CORS copies the response twice, and only a browser needs it.
    return c.req.header('origin') ? crossOrigin(c, next) : next();
  });
  app.get('/api/openapi.json', (c) => c.json(routes.getOpenAPI31Document(API_DOCUMENT)));
  app.use(async (c, next) => {
    c.set('services', services);
    const caller = await authenticate(c.req.header('authorization'));
    c.set('caller', caller);
    c.set('user', userKeyOf(caller.id));
    // Lambda enforces this itself. Checking the header gives the same refusal everywhere, and says what to do.
    if (Number(c.req.header('content-length')) > LIMITS.requestBytes) {
      throw new DogearError(
        'request_too_large',
        'A request holds at most 6 MB. Upload large files first, and attach them as upload:ID.',
      );
    }
    await next();
  });
  app.route('/', routes);

  app.notFound(() => {
    throw notFound('route');
  });
  app.onError(async (thrown, c) => {
    // Hono throws these for a body that is not JSON.
    const error = failureOf(
      thrown instanceof HTTPException ? new DogearError('bad_request', `body: ${thrown.message}`) : thrown,
    );
    if (error.code === 'internal') {
      log.error('request_failed', thrown, { method: c.req.method });
      await metrics.emit([{ values: { ServerErrors: 1 } }]);
    }
    if (error.code === 'daily_limit') await metrics.emit([{ values: { DailyLimitReached: 1 } }]);
    return c.json({ error }, ERRORS[error.code][0]);
  });
  return app;
}
