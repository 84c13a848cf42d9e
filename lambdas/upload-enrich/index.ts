import { servicesFromEnvironment } from '../environment.ts';
import { createHandler } from './handler.ts';

export const handler = createHandler(servicesFromEnvironment());
