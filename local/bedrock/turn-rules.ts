import { type Block, blocksOf, type Prompt, type Turn, turnsOf } from './prompt.ts';
import { ModelRefusal, Refusal } from './refusal.ts';

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

/** Bedrock's rules on roles, text, tools and cache points. */
export function checkTurns(prompt: Prompt, modelId: string): void {
  const turns = turnsOf(prompt);
  checkRoles(turns);
  checkSettings(prompt);
  for (const [index, { content }] of turns.entries()) {
    checkText(content, index);
    checkToolResults(content, turns[index - 1]?.content ?? [], index);
  }
  checkTools(prompt);
  checkCachePoints(prompt);
  if (modelId.includes('nova')) checkNovaCachePoints(prompt);
}

function checkRoles(turns: Turn[]): void {
  if (turns[0]?.role !== 'user') throw new Refusal('A conversation must start with a user message.');
  if (turns.some(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user'))) {
    throw new Refusal('A conversation must alternate between user and assistant roles.');
  }
  if (turns.at(-1)?.role !== 'user') throw new Refusal('This model does not support assistant message prefill.');
}

function checkSettings({ system = [], inferenceConfig = {} }: Prompt): void {
  if (system.some(({ text }) => text?.trim() === '')) throw new Refusal("The system field can't be blank.");
  if (inferenceConfig.temperature !== undefined && inferenceConfig.topP !== undefined) {
    throw new ModelRefusal('`temperature` and `top_p` cannot both be specified for this model.');
  }
}

function checkText(content: Block[], index: number): void {
  if (content.length === 0) throw new Refusal(`The content field in the Message object at messages.${index} is empty.`);
  for (const [position, { text }] of content.entries()) {
    if (text === '') {
      throw new Refusal(
        `The text field in the ContentBlock object at messages.${index}.content.${position} is blank. Add text to the text field, and try again.`,
      );
    }
    if (text?.trim() === '') throw new ModelRefusal('messages: text content blocks must contain non-whitespace text');
  }
}

function checkToolResults(content: Block[], previous: Block[], index: number): void {
  const asked = previous.flatMap(({ toolUse }) => toolUse?.toolUseId ?? []);
  const answered = content.flatMap(({ toolResult }) => toolResult?.toolUseId ?? []);
  const missing = asked.filter((id) => !answered.includes(id));
  if (missing.length > 0) {
    throw new Refusal(
      `Expected toolResult blocks at messages.${index}.content for the following Ids: ${missing.join(', ')}`,
    );
  }
  if (answered.length > asked.length) {
    throw new Refusal(
      `The number of toolResult blocks at messages.${index}.content exceeds the number of toolUse blocks of previous turn.`,
    );
  }
  const resultsLead = content.slice(0, answered.length).every(({ toolResult }) => toolResult);
  if (!resultsLead || (answered.length > 0 && content.some(({ document }) => document))) {
    throw new ModelRefusal(
      `messages.${index - 1}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after`,
    );
  }
}

function checkTools(prompt: Prompt): void {
  const uses = blocksOf(prompt).flatMap(({ toolUse }) => toolUse ?? []);
  if (uses.length > 0 && !prompt.toolConfig) {
    throw new Refusal('The toolConfig field must be defined when using toolUse and toolResult content blocks.');
  }
  if (uses.some(({ name = '', toolUseId = '' }) => !TOOL_NAME.test(name) || !TOOL_NAME.test(toolUseId))) {
    throw new Refusal(`A toolUse failed to satisfy constraint: Member must satisfy pattern: ${TOOL_NAME.source}`);
  }
}

function checkCachePoints(prompt: Prompt): void {
  const points = blocksOf(prompt).filter(({ cachePoint }) => cachePoint).length;
  if (points > 4) throw new ModelRefusal(`A maximum of 4 blocks with cache_control may be provided. Found ${points}.`);

  const lists = [prompt.toolConfig?.tools, prompt.system, ...turnsOf(prompt).map(({ content }) => content)];
  if (lists.some((list) => list?.[0]?.cachePoint)) {
    throw new Refusal('There is nothing available to cache. Please remove the invalid cache point and try again.');
  }
  for (const [index, { content }] of turnsOf(prompt).entries()) {
    const position = content.findIndex(({ cachePoint }, at) => cachePoint && content[at - 1]?.document);
    if (position >= 0) throw new ModelRefusal(`messages.${index}.content.${position}.type: Field required`);
  }
}

function checkNovaCachePoints(prompt: Prompt): void {
  const inTools = prompt.toolConfig?.tools?.some(({ cachePoint }) => cachePoint);
  const afterToolBlock = blocksOf(prompt).some(
    ({ toolUse, toolResult }, index, blocks) => (toolUse || toolResult) && blocks[index + 1]?.cachePoint,
  );
  if (inTools || afterToolBlock) throw new ModelRefusal('extraneous key [cachePoint] is not permitted');
}
