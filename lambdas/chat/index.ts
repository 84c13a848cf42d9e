import type { Context } from 'aws-lambda';
import { Hono } from 'hono';
import { streamHandle } from 'hono/aws-lambda';
import { createApp } from '../../shared/http/app.ts';
import { createAuthenticator } from '../../shared/http/auth.ts';
import { servicesFromEnvironment } from '../environment.ts';
import { applicationFromEnvironment } from './application.ts';
import { neverEmpty } from './never-empty.ts';

const services = servicesFromEnvironment(await applicationFromEnvironment());
const app = createApp(services, createAuthenticator(services.settings));

/** An instance serves one request at a time, so this is only ever the current one's work. */
const unfinished: Promise<unknown>[] = [];

const edge = new Hono<{ Bindings: { context: Context } }>().all('*', async (c) => {
  const response = await app.fetch(c.req.raw, {
    waitUntil: (work: Promise<unknown>) => unfinished.push(work),
    remainingMs: () => c.env.context.getRemainingTimeInMillis(),
  });
  return neverEmpty(response, c.req.method);
});
const respond = streamHandle(edge) as unknown as (...args: unknown[]) => Promise<void>;

/** Lambda freezes the instance when this returns, so it waits for the turn and its notes, even after a disconnect. */
export const handler = awslambda.streamifyResponse(async (...args) => {
  try {
    await respond(...args);
  } finally {
    await Promise.allSettled(unfinished.splice(0));
  }
});
