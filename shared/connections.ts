/** For every AWS client. Pooled sockets die while a Lambda is frozen, so those that have been idle are dropped. */
export const CONNECTIONS = { connectionTimeout: 5000, httpsAgent: { timeout: 15_000 } };
