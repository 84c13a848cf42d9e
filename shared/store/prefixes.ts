/** The bucket's top-level folders. An object that appears in one of the first three starts a Lambda. */
export const PREFIXES = {
  /** Files as the client posts them, for upload-complete. They expire in a day. */
  incoming: 'incoming/',
  /** Empty markers that ask for upload-enrich. They expire in a day. */
  enrich: 'enrich/',
  /** Markers of deletions, for upload-complete. They stay until their work is done. */
  cleanup: 'cleanup/',
  /** Everything that is kept. */
  data: 'data/',
} as const;
