import type { ToolResultContentBlock } from '@aws-sdk/client-bedrock-runtime';

/** With a `toolUseId`, this is a Converse `toolResult`. */
export interface ToolResult {
  status: 'success' | 'error';
  content: ToolResultContentBlock[];
}

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** JSON carries pictures and PDFs as base64, and the SDK takes them as bytes. */
export const parseToolResult = (json: string): ToolResult =>
  JSON.parse(json, (key, value) => (key === 'bytes' ? fromBase64(value) : value));
