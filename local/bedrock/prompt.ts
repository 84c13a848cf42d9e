import { createHash } from 'node:crypto';
import type {
  ContentBlock,
  ConverseRequest,
  SystemContentBlock,
  Tool,
  ToolResultContentBlock,
} from '@aws-sdk/client-bedrock-runtime';

/** A request's body, in the SDK's own types. The model's id is in the path. */
export type Prompt = Omit<ConverseRequest, 'modelId'>;

/** Whatever can stand in a prompt, seen as a message's block: the other kinds have a subset of its fields. */
export type Block = Partial<Pick<ContentBlock, Exclude<keyof ContentBlock, '$unknown'>>>;

export interface Turn {
  role: string | undefined;
  content: Block[];
}

export function parsePrompt(body: string): Prompt {
  return JSON.parse(body, (key, value) =>
    key === 'bytes' && typeof value === 'string' ? new Uint8Array(Buffer.from(value, 'base64')) : value,
  );
}

const asBlocks = (blocks: (ContentBlock | SystemContentBlock | Tool | ToolResultContentBlock)[] = []) =>
  blocks as Block[];

export const turnsOf = ({ messages = [] }: Prompt): Turn[] =>
  messages.map(({ role, content }) => ({ role, content: asBlocks(content) }));

/** Tools, system and messages, in the order in which the cache reads them. */
export const blocksOf = (prompt: Prompt): Block[] => [
  ...asBlocks(prompt.toolConfig?.tools),
  ...asBlocks(prompt.system),
  ...turnsOf(prompt).flatMap(({ content }) => content),
];

/** The blocks, each tool result replaced by what it holds. */
export const leavesOf = (blocks: readonly Block[]): Block[] =>
  blocks.flatMap((block) => (block.toolResult ? asBlocks(block.toolResult.content) : [block]));

export const textOf = (blocks: readonly Block[]): string =>
  leavesOf(blocks)
    .flatMap(({ text }) => text ?? [])
    .join('\n');

/** All the text that the model is shown, the system prompt's too. */
export const promptText = (prompt: Prompt): string => textOf(blocksOf(prompt));

const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest('base64');

export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value, (_, inner) => (inner instanceof Uint8Array ? sha256(inner) : inner)));
}
