import { DogearError } from '../errors.ts';
import { LIMITS } from '../limits.ts';

const pastLimit = (what: string, limit: number, unit: string, advice: string) =>
  new DogearError('file_too_large', `${what} the limit of ${limit.toLocaleString('en-US')} ${unit}. ${advice}`);

export const tooManyPages = () =>
  pastLimit(
    'The file is longer than',
    LIMITS.pages,
    'pages',
    'Its text counts a page for each 3,000 characters. Split it into smaller files.',
  );

export const tooMuchText = (limit: number) =>
  pastLimit("The file's text is past", limit, 'characters', 'Split it into smaller files.');

export const tooManyCells = (limit: number) =>
  pastLimit('The table is past', limit, 'cells', 'Split it, or save a workbook as CSV, which may have more.');

export const tooLargeUnzipped = () =>
  pastLimit('Unzipped, the file is past', LIMITS.unzippedBytes / 1e9, 'GB', 'Split it into smaller files.');

export const tooManyPixels = () => pastLimit('The image is past', LIMITS.pixels, 'pixels', 'Scale it down.');

export const tooDeep = () =>
  pastLimit("The file's markup is nested deeper than", LIMITS.nesting, 'levels', 'Save it as a PDF.');

export const nothingToRead = () => new DogearError('empty_file', 'The file is empty: it holds no text.');

export const damaged = () =>
  new DogearError('broken_file', 'The file is damaged or incomplete. Open it, save a new copy and upload that.');

export const tooManyNodes = () =>
  pastLimit("The file's markup is past", LIMITS.markupNodes, 'nodes in one piece', 'Save it as a PDF.');

export const understatedSize = () =>
  pastLimit(
    'The file unzips to more than it declares, and so cannot be held to',
    LIMITS.unzippedBytes / 1e9,
    'GB',
    'Save a new copy.',
  );

export const tooComplex = () =>
  new DogearError(
    'file_too_large',
    'The file unfolds into more than can be read at once. Split it, or save it as PDF.',
  );

export const mailTooDeep = (limit: number) =>
  pastLimit('The mail is attached inside others, past', limit, 'levels', 'Upload it by itself.');

export const tooOld = () =>
  new DogearError(
    'unsupported_format',
    'The file is in a version of its format that is not supported, such as one from before 1997. Save it as PDF or in a current format.',
  );

export const locked = () =>
  new DogearError('password_protected', 'The file needs a password. Save a copy without one and upload that.');

export const copyProtected = () =>
  new DogearError('password_protected', 'The book is locked by copy protection (DRM). Upload a copy without it.');

export const encryptedMail = () =>
  new DogearError('password_protected', 'The mail is encrypted. Open it, save it as PDF and upload that.');
