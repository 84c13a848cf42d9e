import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

// This file runs from local/ in a checkout, and from dist/local/ in the package.
const BUILT_PAGE = fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../dist/web' : '../web', import.meta.url));

/** The chat page, which may load nothing from anywhere but this server and the bucket. */
export function pageRoutes(bucketUrl: string, root = BUILT_PAGE): Hono {
  const app = new Hono().use(
    secureHeaders({
      // The page's posts to the bucket need their real Origin, which `no-referrer` may blank.
      referrerPolicy: 'strict-origin',
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: ["'self'"],
        imgSrc: ["'self'", 'blob:', 'data:', bucketUrl],
        connectSrc: ["'self'", bucketUrl],
        objectSrc: ["'none'"],
        baseUri: ["'none'"],
        formAction: ["'none'"],
        frameAncestors: ["'none'"],
      },
    }),
  );
  if (existsSync(join(root, 'index.html'))) return app.get('*', serveStatic({ root }));
  return app.get('/', (c) => c.text('The chat page is not built. Run `npm run build`, then start again.\n', 503));
}
