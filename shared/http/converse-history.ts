import type { ContentBlock, Message } from '@aws-sdk/client-bedrock-runtime';
import { z } from 'zod';
import { placeholderOf } from '../context/placeholder.ts';
import { matchDocuments } from '../context/rehydrate.ts';
import type { IncomingMessage, IncomingPart } from '../conversation/incoming.ts';
import { liveUploads, type Uploads } from '../store/uploads.ts';
import { cleanFilename } from './filename.ts';

const bytes = z.base64().transform((text) => Buffer.from(text, 'base64'));

const media = z.object({
  name: z.string().max(200).optional(),
  format: z
    .string()
    .regex(/^\w{1,10}$/)
    .optional(),
  source: z.object({ bytes: bytes.optional(), text: z.string().optional() }),
});

/** Cache points, reasoning and other blocks that a later request has no use for are dropped. */
const plainBlock = z.object({
  text: z.string().optional(),
  json: z.unknown().optional(),
  image: media.optional(),
  document: media.optional(),
  citationsContent: z.object({ content: z.array(z.object({ text: z.string().optional() })) }).optional(),
});

const block = plainBlock.extend({
  toolUse: z
    .object({
      toolUseId: z.string(),
      name: z.string(),
      input: z.record(z.string(), z.unknown()).catch({}).meta({ type: 'object' }),
    })
    .optional(),
  toolResult: z
    .object({
      toolUseId: z.string(),
      status: z.enum(['success', 'error']).default('success'),
      content: z.array(plainBlock),
    })
    .optional(),
});

export const converseHistorySchema = z
  .array(z.object({ role: z.enum(['user', 'assistant']), content: z.array(block) }))
  .min(1);

/** Placeholders that match an upload become that upload. Inline files are left to become uploads of their own. */
export function incomingOfConverse(
  messages: z.infer<typeof converseHistorySchema>,
  uploads: Uploads,
): IncomingMessage[] {
  const candidates = liveUploads(uploads).filter((upload) => upload.status !== 'failed');
  const matches = matchDocuments(messages as Message[], candidates);

  function partsOf(content: z.infer<typeof block>): IncomingPart[] {
    const { text, json, image, document, citationsContent, toolUse, toolResult } = content;
    const file = image ?? document;
    if (file) return [fileOf(file, image ? 'image' : 'document')];
    if (toolUse) return [{ kind: 'toolUse', id: toolUse.toolUseId, name: toolUse.name, input: toolUse.input }];
    if (toolResult)
      return [
        {
          kind: 'toolResult',
          id: toolResult.toolUseId,
          status: toolResult.status,
          parts: toolResult.content.flatMap(partsOf),
        },
      ];
    const upload = matches.get(content as ContentBlock)?.upload;
    if (upload) return [{ kind: 'file', uploadId: upload.uploadId }];
    const words = text ?? citationsContent?.content.map((cited) => cited.text).join('') ?? JSON.stringify(json);
    return words ? [{ kind: 'text', text: words }] : [];
  }

  return messages.map(({ role, content }) => ({ role, parts: content.flatMap(partsOf) }));
}

function fileOf({ name: given, format, source }: z.infer<typeof media>, unnamed: string): IncomingPart {
  const name = cleanFilename(given ?? unnamed);
  const content = source.bytes ?? (source.text && Buffer.from(source.text));
  // An `s3Location` would be read with our role's rights and not the user's, so it is never followed.
  if (!content) return { kind: 'text', text: placeholderOf({ name, format }) };
  return { kind: 'file', name: format ? `${name}.${format}` : name, bytes: content };
}
