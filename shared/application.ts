// What an application may change about the assistant. The package exports these types as `dogear/app`.
import type { LanguageModelV3 } from '@ai-sdk/provider';
import type { Tool } from '@ai-sdk/provider-utils';
import { z } from 'zod';
import { LIBRARY_ID } from './library-id.ts';
import { LIMITS } from './limits.ts';
import { isKnownModel, type ModelEntry } from './model/profiles.ts';
import { TOOL_NAME } from './reading/tool-spec.ts';

/** The default export of an application module. */
export interface Application {
  /** The system prompt, of any length. It takes the place of the setting `SYSTEM_PROMPT`. */
  system?: string;
  /** The models that a conversation may pick. The first is the default. */
  models?: (string | ApplicationModel)[];
  /** Tools made with the AI SDK's `tool()`. A function is called once, and may connect to an MCP server. */
  tools?: Tools | (() => Tools | Promise<Tools>);
  /** The ids of the libraries that a conversation has until it picks its own. Each user gets those that they may read. */
  libraries?: string[];
}

export type Tools = Record<string, Tool>;

export interface ApplicationModel extends ModelEntry {
  /** Any language model of the AI SDK. Without one, `id` names a model of the default provider. */
  model?: LanguageModelV3;
}

/** What a tool's `execute` gets as `experimental_context`. */
export interface ToolCallContext {
  /** `id` is the `sub` of the user's token, and `claims` all that the token says. */
  user: { id: string; claims: Record<string, unknown> };
  conversationId: string;
}

const text = z.string().regex(/\S/, 'expected some text');
const count = z.int().positive();
const prices = z.record(z.enum(['input', 'output', 'cacheRead', 'cacheWrite']), z.number().min(0));

const languageModel = z.custom<LanguageModelV3>(
  (value) => Object(value).specificationVersion === 'v3',
  'expected a language model of a provider for AI SDK 6',
);

const modelSchema = z
  .strictObject({
    name: text,
    like: text.refine(isKnownModel, 'expected the name of a known model, such as claude-haiku-4-5 or nova-pro'),
    model: languageModel,
    contextTokens: count,
    maxOutputTokens: count,
    textRate: z.number().positive(),
    pictureTokens: count,
    thinks: z.boolean(),
    sees: z.boolean(),
    takesPdfResults: z.boolean(),
    takesRichResults: z.boolean(),
    caching: z.enum(['messages', 'system', 'none']),
    cacheSeconds: count,
    cacheMinimumTokens: count,
    limits: z.partialRecord(z.enum(['bytes', 'documents', 'pdfPages', 'images']), z.int().min(0)),
    prices: z.partialRecord(prices.keyType, prices.valueType),
    longContext: z.strictObject({ tokens: count, prices }),
  })
  .partial()
  .extend({ id: text });

const toolSchema = z.looseObject({
  description: z.string().optional(),
  inputSchema: z.custom((value) => value instanceof Object, 'expected a schema, such as z.object({})'),
  execute: z.custom((value) => typeof value === 'function', 'expected a function, since tools run on the server'),
  needsApproval: z.union([z.boolean(), z.function()], 'expected true, false or a function').optional(),
});

const toolsSchema = z.record(z.string(), toolSchema).superRefine((tools, context) => {
  for (const name of Object.keys(tools)) {
    if (/^[\w-]{1,64}$/.test(name) && name !== TOOL_NAME) continue;
    const message = `expected a name of up to 64 letters, digits, _ and -, other than ${TOOL_NAME}`;
    context.addIssue({ code: 'custom', path: [name], message });
  }
});

const applicationSchema = z.strictObject(
  {
    system: text.optional(),
    models: z
      .array(z.preprocess((entry) => (typeof entry === 'string' ? { id: entry } : entry), modelSchema))
      .min(1)
      .refine((models) => new Set(models.map(({ id }) => id)).size === models.length, 'two models have the same id')
      .optional(),
    tools: z.unknown().optional(),
    libraries: z
      .array(z.string().regex(LIBRARY_ID, 'expected an id that GET /api/libraries gives'))
      .max(LIMITS.librariesPerConversation)
      .optional(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'expected an object' : undefined) },
);

function check(schema: z.ZodType, value: unknown, start: string[] = []): void {
  const issues = schema.safeParse(value).error?.issues ?? [];
  const nameOf = (path: PropertyKey[]) => z.core.toDotPath([...start, ...path]) || 'default export';
  if (issues.length > 0) throw new Error(issues.map(({ path, message }) => `${nameOf(path)}: ${message}`).join('; '));
}

export function checkTools(tools: unknown): Tools {
  check(toolsSchema, tools, ['tools']);
  return tools as Tools;
}

/** Throws one line that names each bad field. Tools that a function gives are checked when it is called. */
export function checkApplication(exported: unknown): Application {
  check(applicationSchema, exported);
  const application = exported as Application;
  if (application.tools !== undefined && typeof application.tools !== 'function') checkTools(application.tools);
  return application;
}

export const modelEntriesOf = ({ models }: Application, defaultId: string): ApplicationModel[] =>
  (models ?? [defaultId]).map((entry) => (typeof entry === 'string' ? { id: entry } : entry));
