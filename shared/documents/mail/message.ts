// A mail in either of its two file formats, as the libraries read it.
import type { FieldsData } from '@kenjiuno/msgreader';
import type { Address } from 'postal-mime';
import { decode } from '../decode.ts';
import { damaged, encryptedMail } from '../refusals.ts';

export type MailFormat = 'eml' | 'msg';

export interface Attachment {
  filename: string;
  bytes: Uint8Array;
  /** By which the body refers to an image. */
  contentId?: string;
  /** It belongs to the body, as in a web page that is saved in one file. */
  isStyleSheet?: boolean;
}

export interface Message {
  subject?: string;
  headers: Record<'From' | 'To' | 'Cc' | 'Bcc' | 'Date', string | undefined>;
  html?: string;
  text?: string;
  attachments: Attachment[];
}

const ENCRYPTED = /^multipart\/encrypted|^application\/(?:x-)?pkcs7-mime(?!.*signed-data)/is;
const ENDINGS: Record<string, string> = { 'message/rfc822': '.eml', 'text/calendar': '.ics', 'text/csv': '.csv' };

const mailbox = (name?: string, address?: string) =>
  name && address && name !== address ? `${name} <${address}>` : address || name || '';

const listOf = (addresses: readonly Address[] = []): string =>
  addresses.map(({ name, address, group }) => (group ? listOf(group) || name : mailbox(name, address))).join(', ');

/** Some versions of Node decode Windows-1252 as Latin-1, which turns the euro sign and dashes into control codes. */
const mended = (text?: string | null) =>
  text?.replace(/[\x80-\x9f]+/g, (codes) => decode(Buffer.from(codes, 'latin1'), 'cp1252'));

async function readEml(bytes: Uint8Array): Promise<Message> {
  const { default: PostalMime } = await import('postal-mime');
  const mail = await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  const header = (name: string) => mail.headers.find(({ key }) => key === name)?.value;
  if (ENCRYPTED.test(header('content-type') ?? '')) throw encryptedMail();
  const { subject, from, to, cc, bcc, html, text } = mail;
  const [From, To, Cc, Bcc] = [from && [from], to, cc, bcc].map((addresses) => mended(listOf(addresses)));
  return {
    subject: mended(subject),
    // The date stays as written, since the sender's own day and hour are what the mail speaks of.
    headers: { From, To, Cc, Bcc, Date: header('date') },
    html: mended(html),
    text: mended(text),
    attachments: mail.attachments.map(({ filename, mimeType, content, contentId }, index) => ({
      filename: mended(filename) ?? `attachment-${index + 1}${ENDINGS[mimeType] ?? ''}`,
      bytes: Buffer.from(content as ArrayBuffer),
      contentId: contentId?.replace(/^<|>$/g, ''),
      isStyleSheet: mimeType === 'text/css' && !filename,
    })),
  };
}

/** Outlook keeps a formatted body as HTML, or more often as HTML that is wrapped in compressed RTF. */
async function htmlOf({ bodyHtml, html, compressedRtf, internetCodepage }: FieldsData): Promise<string | undefined> {
  const { default: iconv } = await import('iconv-lite');
  const encoding = `cp${internetCodepage}`;
  if (html) return iconv.decode(Buffer.from(html), iconv.encodingExists(encoding) ? encoding : 'utf8');
  if (bodyHtml || !compressedRtf) return bodyHtml;
  const { decompressRTF } = await import('@kenjiuno/decompressrtf');
  const rtf = Buffer.from(decompressRTF([...compressedRtf]));
  if (!rtf.includes('\\fromhtml')) return undefined;
  const { deEncapsulateSync } = await import('rtf-stream-parser');
  return String(deEncapsulateSync(rtf, { decode: iconv.decode, warn() {} }).text);
}

async function readMsg(bytes: Uint8Array): Promise<Message> {
  const open = async (ansiEncoding?: string) => {
    const { default: exported } = await import('@kenjiuno/msgreader');
    // Node gives this CommonJS package's exports as its default, and some bundlers give the class.
    const Reader = exported.default ?? exported;
    const opened = new Reader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    opened.parserConfig = { ansiEncoding };
    return opened;
  };
  // An older file has its text in a code page, which only its own fields name.
  const { messageCodepage = 1252 } = (await open()).getFileData();
  const reader = await open(`cp${messageCodepage}`.replace(/^cp(?:65001|20127)$/, 'utf8'));
  const fields = reader.getFileData();
  if (fields.error) throw damaged();
  if (/^IPM\.Note\.SMIME$/i.test(fields.messageClass ?? '')) throw encryptedMail();

  const recipients = (type: string) =>
    fields.recipients
      ?.filter(({ recipType = 'to' }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailbox(name, smtpAddress ?? email))
      .join(', ');
  return {
    subject: fields.subject,
    headers: {
      From: mailbox(fields.senderName, fields.senderSmtpAddress ?? fields.senderEmail),
      To: recipients('to'),
      Cc: recipients('cc'),
      Bcc: recipients('bcc'),
      Date: fields.clientSubmitTime ?? fields.messageDeliveryTime,
    },
    html: await htmlOf(fields),
    text: fields.body,
    attachments: (fields.attachments ?? []).map((entry) => {
      // An attachment that only links to a file elsewhere has no content.
      const stored = entry.dataId !== undefined || entry.innerMsgContent ? reader.getAttachment(entry) : undefined;
      const filename = stored?.fileName ?? entry.fileName ?? entry.name ?? 'attachment';
      return { filename, bytes: stored?.content ?? new Uint8Array(), contentId: entry.pidContentId };
    }),
  };
}

export const readMessage = (format: MailFormat, bytes: Uint8Array) => (format === 'eml' ? readEml : readMsg)(bytes);
