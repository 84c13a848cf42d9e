import { z } from 'zod';
import { groupsOf } from '../../chat/libraries.ts';
import { deleteUser } from '../../ingest/deletion.ts';
import { LIMITS } from '../../limits.ts';
import { sumOf } from '../../numbers.ts';
import { isLibrary } from '../../store/keys.ts';
import { endOfDay } from '../../store/quotas.ts';
import { countExport, exportPart, inventoryOf } from '../export.ts';
import { createRouter, DELETED, deletionResponse, ERROR, isoDate, json } from '../routing.ts';
import { exportLinkSchema, meSchema } from '../schemas.ts';

export const meRoutes = createRouter()
  .openapi(
    {
      method: 'get',
      path: '/api/me',
      summary: "The user's groups, today's spend and limits, and what is stored.",
      responses: { 200: json(meSchema, 'The user.'), ...ERROR },
    },
    async (c) => {
      const { services, caller, user } = c.var;
      const [usage, { holdings, parts }] = await Promise.all([
        services.store.user(user).today(),
        inventoryOf(services, user),
      ]);
      const today = {
        spentUsd: (usage.microUsd ?? 0) / 1e6,
        limitUsd: services.settings.USER_DAILY_USD,
        uploadedBytes: usage.uploadBytes ?? 0,
        uploadLimitBytes: LIMITS.uploadBytesPerDay,
        resetsAt: isoDate(endOfDay(services.now())),
      };
      const libraries = holdings.filter(({ store }) => isLibrary(store.address)).length;
      const files = parts.flat();
      const bytes = sumOf(files, ({ upload }) => upload.size);
      const stored = { conversations: holdings.length - libraries, libraries, files: files.length, bytes };
      return c.json(
        { id: caller.id, groups: groupsOf(services, caller), today, stored, exportParts: parts.length },
        200,
      );
    },
  )
  .openapi(
    {
      method: 'get',
      path: '/api/me/export',
      summary:
        "A zip of the user's conversations, libraries and originals. Past 2 GB there are several, which `part` picks.",
      request: {
        query: z.object({
          part: z.coerce.number().int().min(1).default(1),
          redirect: z
            .enum(['true', 'false'])
            .optional()
            .describe('`false` gives the link as JSON, for a browser to open.'),
        }),
      },
      responses: {
        200: json(exportLinkSchema, 'The link.'),
        302: { description: 'A link that lasts a minute.' },
        ...ERROR,
      },
    },
    async (c) => {
      const { services, user } = c.var;
      const { part, redirect } = c.req.valid('query');
      await countExport(services, user);
      const link = await exportPart(services, user, await inventoryOf(services, user), part);
      return redirect === 'false' ? c.json(link, 200) : c.redirect(link.url, 302);
    },
  )
  .openapi(
    {
      method: 'delete',
      path: '/api/me',
      summary: "Delete all the user's conversations and libraries.",
      responses: {
        ...DELETED,
        202: { description: 'Accepted. What is left will go without another request.' },
        ...ERROR,
      },
    },
    async (c) => deletionResponse(c, await deleteUser(c.var.services, c.var.user)),
  );
