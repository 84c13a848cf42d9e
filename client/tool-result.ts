import type { ToolResultContentBlock } from '@aws-sdk/client-bedrock-runtime';

/** With a `toolUseId`, this is a Converse `toolResult`. */
export interface ToolResult {
  status: 'success' | 'error';
  content: ToolResultContentBlock[];
}

function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** JSON carries pictures and PDFs as base64, and the SDK takes them as bytes. */
export const parseToolResult = (json: string): ToolResult =>
  JSON.parse(json, (key, value) => (key === 'bytes' ? fromBase64(value) : value));
