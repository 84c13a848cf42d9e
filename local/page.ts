import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { contentSecurityPolicy, PAGE_CONFIG_FILE, type PageConfig, signInConfigOf } from '../shared/page.ts';
import type { Settings } from '../shared/settings.ts';

// This file runs from local/ in a checkout, and from dist/local/ in the package.
export const BUILT_PAGE = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../dist/web' : '../web', import.meta.url),
);

/** The chat page, under the policy that it has in a deployment. Where the settings name an issuer, it signs in there. */
export function pageRoutes(bucketUrl: string, settings: Partial<Settings>, root = BUILT_PAGE): Hono {
  const config: PageConfig = { isLocal: true, signIn: signInConfigOf(settings) };
  const signInOrigins = config.signIn
    ? [new URL(config.signIn.issuer).origin, ...(settings.SIGN_IN_ORIGINS ?? [])]
    : [];
  const app = new Hono()
    // The page's posts to the bucket need their real Origin, which `no-referrer` may blank.
    .use(secureHeaders({ referrerPolicy: 'strict-origin', strictTransportSecurity: false }))
    .use((c, next) => {
      c.header('content-security-policy', contentSecurityPolicy(bucketUrl, signInOrigins));
      return next();
    })
    .get(`/${PAGE_CONFIG_FILE}`, (c) => c.json(config));
  if (existsSync(join(root, 'index.html'))) return app.get('*', serveStatic({ root }));
  return app.get('/', (c) => c.text('The chat page is not built. Run `npm run build`, then start again.\n', 503));
}
