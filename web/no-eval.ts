// The AI SDK builds its zod schemas on import, and zod then tries `eval`, which the page's security policy reports.
import { config } from 'zod';

config({ jitless: true });
