/** What Dogear refuses at once. A megabyte is 1,000,000 bytes throughout. */
export const LIMITS = {
  fileBytes: 100e6,
  pages: 5000,
  unzippedBytes: 1e9,
  pixels: 100e6,
  nesting: 256,
  /** The elements and runs of text of one web page, slide, paragraph or row, which are held at once. */
  markupNodes: 2e6,
  filesPerMessage: 20,
  /** And of a library. */
  filesPerConversation: 200,
  pagesPerLibrary: 20_000,
  librariesPerUser: 100,
  librariesPerConversation: 10,
  groupsPerLibrary: 50,
  uploadBytesPerDay: 2e9,
  exportsPerDay: 50,
  /** Lambda's own limit on a request. */
  requestBytes: 6 * 2 ** 20,
} as const;
