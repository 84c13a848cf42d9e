// An AI SDK agent that reads a folder. It needs no Dogear server: the files are parsed by this program.
//   npm install ai@6 @ai-sdk/anthropic@3
//   ANTHROPIC_API_KEY=… npx tsx agent.ts ./contracts "Who pays for repairs?"
import { anthropic } from '@ai-sdk/anthropic';
import { generateText, stepCountIs } from 'ai';
import { openDocuments } from 'dogear/documents';

const [path, question] = process.argv.slice(2);
if (!path || !question) throw new Error('Give a file or folder, and a question.');

const documents = await openDocuments(path);
try {
  const { text } = await generateText({
    model: anthropic('claude-sonnet-4-6'),
    system: "Answer from the user's documents. Read them with document_read, and cite the file and page.",
    prompt: question,
    tools: documents.tools,
    stopWhen: stepCountIs(10),
  });
  console.log(text);
} finally {
  await documents.close();
}
