// A mail as one document: its headers and body, and then the pages of each attachment, read as an upload would be.
import { DogearError } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import { type Block, heading, oneLine, paragraph } from '../blocks.ts';
import { htmlBlocks } from '../html.ts';
import { inchesOf } from '../image.ts';
import { refuseIfTooLong } from '../length-limit.ts';
import { outlineTitle } from '../outline.ts';
import { type ImageInFile, ImageList, type ImageSource } from '../page-images.ts';
import { flowingDocument } from '../parts.ts';
import { damaged, tooManyPages } from '../refusals.ts';
import type { Page, ParsedDocument, ParsedFile, Table } from '../types.ts';
import { type Attachment, type MailFormat, type Message, readMessage } from './message.ts';

/** Images of these kinds join the body. A TIFF or a HEIC is read as a file of its own. */
const PLAIN_IMAGE = /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP)/s;

const isPlainImage = ({ bytes }: Attachment) => PLAIN_IMAGE.test(String.fromCharCode(...bytes.subarray(0, 12)));
const quotedName = ({ filename }: Attachment) => `"${oneLine(filename)}"`;

/** The headers, the body and its images. An image is named by its place among the attachments. */
async function bodyOf(format: MailFormat, message: Message, listing: readonly string[]): Promise<ParsedDocument> {
  const { subject, headers, html, text = '', attachments } = message;
  const images = new ImageList();
  const unplaced = new Set(attachments.filter(isPlainImage));
  const sizes = await Promise.all(attachments.map((file) => (unplaced.has(file) ? inchesOf(file.bytes) : undefined)));
  const place = (file: Attachment, description?: string, inches?: ImageInFile['inches']) => {
    const index = attachments.indexOf(file);
    unplaced.delete(file);
    return images.add({ name: String(index), description, inches: inches ?? sizes[index] });
  };
  const imageAt = (address: string, description?: string, inches?: ImageInFile['inches']) => {
    const file = attachments.find(({ contentId }) => `cid:${contentId}` === address);
    return file && isPlainImage(file) ? place(file, description, inches) : undefined;
  };

  refuseIfTooLong(text.length);
  const sheets = attachments.flatMap(({ isStyleSheet, bytes }) =>
    isStyleSheet ? new TextDecoder().decode(bytes) : [],
  );
  const written = html ? htmlBlocks(html, imageAt, sheets) : [];
  const plain = text.trim()
    ? text
        .trim()
        .replace(/\r\n?/g, '\n')
        .split(/\n\s*\n/)
    : [];
  const fields = Object.entries(headers).flatMap(([name, value]) => (value ? `${name}: ${oneLine(value)}` : []));
  const blocks: Block[] = [
    ...(subject?.trim() ? [heading(subject, 1)] : []),
    paragraph([...fields, ...listing].join('\n')),
    ...(written.length > 0 ? written : plain.map(paragraph)),
    ...[...unplaced].map((file) => paragraph(place(file, `attachment ${quotedName(file)}`))),
  ];
  return flowingDocument(format, blocks, images);
}

/** Adds an attachment's pages, outline and tables to the mail's. */
function append(
  mail: Required<Pick<ParsedFile, 'document' | 'tables'>>,
  file: Attachment,
  index: number,
  parsed: ParsedFile,
) {
  const { document } = mail;
  const { format, unit, pages, sections, captions, sheets } = parsed.document;
  const before = document.pages.length;
  if (before + pages.length > LIMITS.pages) throw tooManyPages();
  const moved = <Entry extends { page: number }>(entry: Entry) => ({ ...entry, page: before + entry.page });
  const named = <Entry extends { name: string }>(entry: Entry) => ({
    ...entry,
    name: sheets.length > 1 ? `${file.filename}: ${entry.name}` : file.filename,
  });

  for (const [at, { label: _, ...page }] of pages.entries()) {
    // Any page of a PDF can be drawn, and so can an image, though neither lists itself.
    const whole = format === 'pdf' || parsed.picture ? [{ number: 1, name: String(at + 1) }] : undefined;
    const images = (page.images ?? whole)?.map((image) => ({ ...image, name: `${index}/${image.name}` }));
    const text = `[Attachment ${quotedName(file)}, ${unit} ${at + 1} of ${pages.length}]\n${page.text}`.trimEnd();
    document.pages.push({ ...page, text, ...(images && { images }) } satisfies Page);
  }
  document.sections = document.sections.concat(
    { title: outlineTitle(`Attachment: ${file.filename}`), page: before + 1, level: 1 },
    sections.map((section) => ({ ...moved(section), level: section.level + 1 })),
  );
  document.captions = document.captions.concat(captions.map(moved));
  document.sheets = document.sheets.concat(sheets.map(moved).map(named));
  mail.tables = mail.tables.concat(parsed.tables?.map(named) ?? []);
}

export async function mailFile(
  format: MailFormat,
  bytes: Uint8Array,
  parseAttachment: (attachment: Attachment) => Promise<ParsedFile>,
): Promise<ParsedFile> {
  const message = await readMessage(format, bytes);
  const read: [Attachment, number, ParsedFile][] = [];
  const listing: string[] = [];
  // One part at least is the body's.
  let room = LIMITS.pages - 1;
  for (const [index, file] of message.attachments.entries()) {
    if (isPlainImage(file) || file.isStyleSheet) continue;
    try {
      const parsed = await parseAttachment(file);
      if (parsed.document.pages.length > room) throw tooManyPages();
      room -= parsed.document.pages.length;
      read.push([file, index, parsed]);
      listing.push(`Attachment: ${quotedName(file)}`);
    } catch (error) {
      // The mail is worth having without it.
      const reason = (error instanceof DogearError ? error : damaged()).message;
      listing.push(`Attachment: ${quotedName(file)} [Not read. ${reason}]`);
    }
  }
  const mail = { document: await bodyOf(format, message, listing), tables: [] as Table[] };
  for (const attachment of read) append(mail, ...attachment);
  return mail.tables.length > 0 ? mail : { document: mail.document };
}

/** "2" is the third attachment itself, and "2/NAME" is what that attachment calls NAME. */
export async function mailImages(
  format: MailFormat,
  bytes: Uint8Array,
  imagesIn: (attachment: Attachment) => Promise<ImageSource>,
): Promise<ImageSource> {
  const { attachments } = await readMessage(format, bytes);
  const sources = new Map<Attachment, ImageSource>();
  return async (name) => {
    const [index, ...inner] = name.split('/');
    const file = attachments[Number(index)];
    if (!file || inner.length === 0) return file?.bytes;
    const source = sources.get(file) ?? (await imagesIn(file));
    sources.set(file, source);
    return source(inner.join('/'));
  };
}
