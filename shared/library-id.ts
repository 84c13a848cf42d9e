/** The key of the library's owner, and a random part. */
export const LIBRARY_ID = /^([\da-f]{32})-([\da-f]{12})$/;
