// document_read inside a Converse loop of your own. Dogear keeps the file, and you keep the conversation.
//   npm install @aws-sdk/client-bedrock-runtime @smithy/node-http-handler
//   DOGEAR_URL=… DOGEAR_TOKEN=… npx tsx converse-loop.ts report.pdf "What was the revenue?"
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { BedrockRuntime, type ContentBlock, type Message } from '@aws-sdk/client-bedrock-runtime';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { createClient } from 'dogear/client';
import { rehydrate } from 'dogear/rehydrate';
import { documentReadTool } from 'dogear/tool';

const [path, question] = process.argv.slice(2);
const { DOGEAR_URL: baseUrl, DOGEAR_TOKEN: token } = process.env;
if (!path || !question || !baseUrl || !token) throw new Error('Give DOGEAR_URL, DOGEAR_TOKEN, a PDF and a question.');

const bedrock = new BedrockRuntime({ requestHandler: new NodeHttpHandler() });
const conversation = createClient({ baseUrl, token }).conversation();
const bytes = await readFile(path);
await conversation.upload(basename(path), bytes);

// Your history may hold the file as it always did. What the model gets is its digest.
const history: Message[] = [
  { role: 'user', content: [{ document: { name: 'report', format: 'pdf', source: { bytes } } }, { text: question }] },
];
const messages = await rehydrate(history, conversation.listUploads);

for (let round = 0; round < 10; round++) {
  const { output } = await bedrock.converse({
    modelId: 'global.anthropic.claude-sonnet-4-6',
    system: [{ text: 'Attached files appear as digests. Read them with document_read, and cite their pages.' }],
    messages,
    toolConfig: { tools: [documentReadTool] },
  });
  const content = output?.message?.content ?? [];
  const results: ContentBlock[] = [];
  for (const { text, toolUse } of content) {
    if (text) console.log(text);
    if (toolUse)
      results.push({ toolResult: { toolUseId: toolUse.toolUseId, ...(await conversation.read(toolUse.input)) } });
  }
  if (results.length === 0) break;
  messages.push({ role: 'assistant', content }, { role: 'user', content: results });
}
