// document_read as each kind of caller takes it: Converse, the AI SDK and MCP.
import type { ToolResultContentBlock } from '@aws-sdk/client-bedrock-runtime';
import { specWithoutScan } from '../../shared/reading/tool-spec.ts';
import type { ReadBlock } from '../../shared/reading/types.ts';
import { newDocumentName } from '../../shared/store/keys.ts';
import type { ResultLimits } from './engine.ts';

/** One result leaves most of a Converse request to the rest of the conversation. */
export const CONVERSE_LIMITS: ResultLimits = {
  room: { tokens: 60_000, bytes: 10e6, documents: 1, pdfPages: 20, images: 20 },
  takesPdfResults: true,
};

/** Few providers take a PDF in a tool's result, and some MCP clients refuse one of over 25,000 tokens. */
export const PORTABLE_LIMITS: ResultLimits = {
  room: { tokens: 22_000, bytes: 4e6, documents: 0, pdfPages: 0, images: 8 },
  takesPdfResults: false,
};

export function converseBlockOf(block: ReadBlock): ToolResultContentBlock {
  if (block.kind === 'text') return { text: block.text };
  if (block.kind === 'picture')
    return { image: { format: block.picture.format, source: { bytes: block.picture.bytes } } };
  // Converse takes few signs in a document's name, and a path has others.
  const name = newDocumentName({ uploadId: 'file', pages: block.pages });
  return { document: { format: 'pdf', name, source: { bytes: block.bytes } } };
}

/** MCP's own form. It is plain JSON, so an agent can also store it with its messages. */
export type PortableBlock = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export function portableBlockOf(block: ReadBlock): PortableBlock {
  if (block.kind === 'text') return { type: 'text', text: block.text };
  if (block.kind === 'pdf') throw new Error('A portable result holds no PDF.');
  const { bytes, format } = block.picture;
  return { type: 'image', data: Buffer.from(bytes).toString('base64'), mimeType: `image/${format}` };
}

const schema = () => structuredClone(specWithoutScan.inputSchema);

/**
 * The tool's input as a Standard Schema, which both SDKs take. It lets anything through, because the tool itself
 * repairs what has only one meaning, and tells the model how to mend the rest.
 */
export const lenientInputSchema = {
  '~standard': {
    version: 1 as const,
    vendor: 'dogear',
    validate: (value: unknown) => ({ value }),
    jsonSchema: { input: schema, output: schema },
  },
};
