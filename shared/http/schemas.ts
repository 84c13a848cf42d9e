// The API's responses. They also give the OpenAPI document its schemas, and the client its types.
import { z } from 'zod';
import { CUTS, STATUSES } from '../conversation/turn.ts';
import { FORMATS } from '../documents/types.ts';
import type { CallRecord, LedgerEvent } from '../ledger/records.ts';
import type { Totals } from '../ledger/totals.ts';

const failure = z.object({ code: z.string(), message: z.string() });

const sections = z.array(z.object({ title: z.string(), page: z.number(), level: z.number() }));

export const errorSchema = z.object({ error: failure }).meta({ id: 'Error' });

export const uploadFormSchema = z.object({
  uploadId: z.string(),
  url: z.string(),
  fields: z.record(z.string(), z.string()),
});

export const uploadSchema = z
  .object({
    uploadId: z.string(),
    filename: z.string(),
    size: z.number(),
    createdAt: z.string(),
    status: z.enum(['pending', 'processing', 'ready', 'failed']),
    enriched: z.boolean().describe('OCR, the abstract and the embeddings have ended, well or not.'),
    draft: z.literal(true).optional().describe('It came through a form, and no turn has attached it yet.'),
    sha256: z.string().optional(),
    format: z.enum(FORMATS).optional(),
    pages: z.number().optional(),
    pagesAwaitingOcr: z.number().optional(),
    pagesOcrFailed: z.number().optional().describe('Scanned pages that OCR did not read, or not whole.'),
    encoding: z.string().optional().describe('What a text file was read as.'),
    unit: z.enum(['page', 'slide', 'part']).optional(),
    error: failure.optional(),
    digest: z
      .object({
        text: z.string(),
        tokens: z.number(),
        abstract: z.string().optional(),
        sections,
      })
      .optional(),
  })
  .meta({ id: 'Upload' });

export const outlineSchema = z.object({
  sections,
  sheets: z.array(z.object({ name: z.string(), page: z.number(), rows: z.number() })),
});

export const pageSchema = z.object({ text: z.string(), hasPicture: z.boolean() });

export const pageWordsSchema = z.object({
  words: z
    .array(z.object({ text: z.string(), left: z.number(), top: z.number(), right: z.number(), bottom: z.number() }))
    .describe("The edges are shares of the picture's width and height, from its top left corner."),
});

const media = z.object({ format: z.string(), name: z.string().optional(), source: z.object({ bytes: z.base64() }) });

export const readResultSchema = z.object({
  status: z.enum(['success', 'error']),
  content: z.array(z.object({ text: z.string().optional(), image: media.optional(), document: media.optional() })),
});

export const conversationListSchema = z.object({
  conversations: z.array(
    z.object({
      id: z.string(),
      title: z.string().optional(),
      createdAt: z.string(),
      updatedAt: z.string(),
      files: z.number().describe('How many files it holds.'),
      firstFile: z.string().optional().describe('The name of the first of them.'),
      matchingFile: z.string().optional().describe('The file whose name a search has matched.'),
    }),
  ),
  nextCursor: z.string().optional(),
});

const uiMessageSchema = z
  .object({
    id: z.string(),
    role: z.enum(['user', 'assistant']),
    parts: z.array(z.looseObject({ type: z.string() })),
    metadata: z
      .object({
        status: z.enum(STATUSES),
        cutShort: z.enum(CUTS).optional(),
        error: failure.optional(),
        feedback: z.literal([1, -1]).optional(),
      })
      .optional(),
  })
  .meta({ id: 'UIMessage' });

export const conversationSchema = z.object({
  id: z.string(),
  title: z.string().optional(),
  model: z.string().describe('The model that answers, unless a request picks another.'),
  libraries: z.array(z.string()).describe('The ids of its libraries that the user may read.'),
  messages: z.array(uiMessageSchema),
  nextCursor: z.string().optional().describe('Gives the page of older messages.'),
});

export const librarySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    role: z.enum(['owner', 'reader']),
    readers: z.array(z.string()).optional().describe('The groups that may read it. Only the owner is told.'),
    files: z.number(),
    isDefault: z.boolean().describe('A conversation has it until it picks its own libraries.'),
    createdAt: z.string(),
  })
  .meta({ id: 'Library' });

export const meSchema = z.object({
  id: z.string().describe("The token's `sub`."),
  groups: z.array(z.string()),
  today: z.object({
    spentUsd: z.number().describe('With what is reserved for calls that are running.'),
    limitUsd: z.number(),
    uploadedBytes: z.number(),
    uploadLimitBytes: z.number(),
    resetsAt: z.string(),
  }),
  stored: z.object({ conversations: z.number(), libraries: z.number(), files: z.number(), bytes: z.number() }),
  exportParts: z.number().describe('How many archives an export of all this takes.'),
});

export const exportLinkSchema = z.object({
  url: z.string(),
  filename: z.string(),
  part: z.number(),
  parts: z.number(),
});

export const modelListSchema = z.object({ models: z.array(z.object({ id: z.string(), name: z.string() })) });

export const contextSchema = z.object({
  cache: z.string().describe('`warm`, or why the cache is cold.'),
  compacts: z.boolean().describe('The next turn will compact, and add a new summary to these blocks.'),
  tokens: z.number(),
  ceiling: z.number(),
  resendTokens: z.number().describe('The size with every document resent whole.'),
  blocks: z.array(
    z.object({
      kind: z.string(),
      form: z.string().optional(),
      reason: z.string().optional().describe('Why a document is not whole, such as `too_long` or `cold`.'),
      tokens: z.number(),
      role: z.enum(['user', 'assistant']).optional(),
      turn: z.number().optional(),
      uploadId: z.string().optional(),
      filename: z.string().optional(),
      wholeTokens: z.number().optional(),
    }),
  ),
});

/** The ledger's records are ours alone, so their types are stated once, in TypeScript, and described in the manual. */
const described = <T>(description: string) => z.custom<T>().meta({ type: 'object', description });

export const ledgerSchema = z.object({
  turns: z.array(
    z.object({
      number: z.number(),
      status: z.string(),
      messageId: z.string(),
      replyId: z.string(),
      startedAt: z.string(),
      cache: z.string().optional(),
      resendCostUsd: z.number().optional(),
      feedback: z.literal([1, -1]).optional(),
      calls: z.array(described<CallRecord>("A model call's tokens, cost, gap and document context.")),
      events: z.array(described<LedgerEvent>('A `kind`, and its figures.')),
    }),
  ),
  totals: described<Totals>('Tokens, cost, reads and outcomes over all turns and abstracts.'),
});

export type UploadForm = z.infer<typeof uploadFormSchema>;
export type UploadView = z.infer<typeof uploadSchema>;
export type Outline = z.infer<typeof outlineSchema>;
export type PageView = z.infer<typeof pageSchema>;
export type PageWords = z.infer<typeof pageWordsSchema>;
export type ReadResponse = z.infer<typeof readResultSchema>;
export type ConversationList = z.infer<typeof conversationListSchema>;
export type ConversationView = z.infer<typeof conversationSchema>;
export type UiMessage = z.infer<typeof uiMessageSchema>;
export type LibraryView = z.infer<typeof librarySchema>;
export type MeView = z.infer<typeof meSchema>;
export type ExportLink = z.infer<typeof exportLinkSchema>;
export type ModelList = z.infer<typeof modelListSchema>;
export type ContextView = z.infer<typeof contextSchema>;
export type LedgerView = z.infer<typeof ledgerSchema>;
