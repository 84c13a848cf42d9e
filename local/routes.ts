import { type Context, Hono } from 'hono';
import { cors } from 'hono/cors';
import { z } from 'zod';
import { DogearError, ERRORS, failureOf } from '../shared/errors.ts';
import { readMetrics } from './log-file.ts';
import type { ModelName } from './stack-options.ts';

const tokenRequest = z.object({ user: z.string().min(1).max(200), groups: z.array(z.string()).optional() });
const clockRequest = z.object({ advanceSeconds: z.number().min(0).max(1e9) });

export interface LocalControls {
  model: ModelName;
  origins: string[];
  logPath: string;
  tokenFor(user: string, groups?: string[]): Promise<string>;
  advanceClock(seconds: number): void;
  now(): number;
}

/** The routes under /local, which are never deployed. */
export function localRoutes({ model, origins, logPath, tokenFor, advanceClock, now }: LocalControls): Hono {
  return new Hono()
    .use(cors({ origin: origins }))
    .get('/info', (c) => c.json({ model }))
    .get('/metrics', async (c) => {
      const { records, isCut } = await readMetrics(logPath);
      return c.json(records, 200, { 'dogear-older-records': String(isCut) });
    })
    .post('/token', async (c) => {
      const { user, groups } = await bodyOf(c, tokenRequest);
      return c.json({ token: await tokenFor(user, groups) });
    })
    .post('/clock', async (c) => {
      advanceClock((await bodyOf(c, clockRequest)).advanceSeconds);
      return c.json({ now: new Date(now()).toISOString() });
    })
    .onError((error, c) => {
      const failure = failureOf(error);
      return c.json({ error: failure }, ERRORS[failure.code][0]);
    });
}

async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>): Promise<Body> {
  const { data, error } = schema.safeParse(await c.req.json().catch(() => ({})));
  if (error) throw new DogearError('bad_request', z.prettifyError(error).replace(/^✖ |\s+→/g, ''));
  return data;
}
