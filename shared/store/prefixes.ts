/** The bucket's top-level folders. An object that appears in one of the first three starts a Lambda. */
export const PREFIXES = {
  /** Files as the client posts them, for upload-complete. They expire in a day. */
  incoming: 'incoming/',
  /** Empty markers that ask for upload-enrich. They expire in a day. */
  enrich: 'enrich/',
  /** Markers of deletions, for upload-complete. They stay until their work is done. */
  cleanup: 'cleanup/',
  /** All that conversations keep. */
  data: 'data/',
  /** All that libraries keep. It lies apart because no retention period applies to it. */
  libraries: 'libraries/',
  /** Users' archives of their data. They expire in a day. */
  exports: 'exports/',
} as const;

/** Where originals and all that is made from them lie. */
export const KEPT = [PREFIXES.data, PREFIXES.libraries];
