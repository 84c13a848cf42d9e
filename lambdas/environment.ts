import { z } from 'zod';
import type { Application } from '../shared/application.ts';
import { createServices, type Services } from '../shared/services.ts';
import { parseSettings } from '../shared/settings.ts';

/** A bad setting throws here, during the Lambda's start-up. */
export function servicesFromEnvironment(application?: Application): Services {
  const names = z.object({ TABLE_NAME: z.string(), BUCKET_NAME: z.string() }).parse(process.env);
  return createServices({
    settings: parseSettings(process.env),
    application,
    tableName: names.TABLE_NAME,
    bucketName: names.BUCKET_NAME,
  });
}
