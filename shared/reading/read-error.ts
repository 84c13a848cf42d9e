/** A call that cannot be served. The model reads the message, so it says what to try, and is safe as markup. */
export class ReadError extends Error {
  override readonly name = 'ReadError';
}
