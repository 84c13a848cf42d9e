import { servicesFromEnvironment } from '../environment.ts';
import { createHandler } from './handler.ts';

const services = servicesFromEnvironment();
// The parser processes start while the first event's bytes are fetched.
services.parsers.warm();

export const handler = createHandler(services);
