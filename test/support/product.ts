import { randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DynamoDBClient, paginateScan } from '@aws-sdk/client-dynamodb';
import { expect, onTestFinished } from 'vitest';
import { startLocalStack } from '../../local/stack.ts';
import { createParsers } from '../../shared/documents/pool/parsers.ts';
import { postForm } from './storage.ts';

/** Shared by all the files that a worker runs. Its processes end with the worker. */
export const parsers = createParsers();

export const ABSTRACT = 'A report on a harbour. It lists tariffs. It is short.';

/** The real handlers on the local stand-ins, with both models scripted. It lasts for the test that starts it. */
export async function startProduct(settings = {}, options = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), 'dogear-test-'));
  const product = new Product({ dataDir, settings, parsers, sleep: async () => {}, ...options });
  await product.start();
  onTestFinished(async () => {
    const refusals = product.calls.flatMap((call) => call.refusal ?? []);
    await product.stack.close();
    rmSync(dataDir, { recursive: true, force: true });
    expect(refusals, 'requests that Bedrock would refuse').toEqual([]);
  });
  return { product, chat: product.conversation() };
}

class Product {
  chat: any = () => ({ text: 'Noted.' });
  small: any = () => ({ text: ABSTRACT });
  stack: any;
  options: any;
  #earlierCalls = [];
  #advanced = 0;

  constructor(options) {
    this.options = options;
  }

  async start() {
    const model = (request, modelId) => (modelId.includes('nova-micro') ? this.small : this.chat)(request);
    this.stack = await startLocalStack({ ...this.options, model });
    if (this.#advanced) this.stack.advanceClock(this.#advanced);
  }

  /** A new process on the same data, perhaps with other settings. */
  async restart(settings = {}) {
    this.#earlierCalls = this.calls;
    await this.stack.close();
    Object.assign(this.options.settings, settings);
    await this.start();
  }

  advance(seconds) {
    this.#advanced += seconds;
    this.stack.advanceClock(seconds);
  }

  /** The chat model gives these replies in turn, and then goes back to its script. */
  replyNext(...replies) {
    const usual = this.chat;
    this.chat = () => {
      if (replies.length === 1) this.chat = usual;
      return replies.shift();
    };
  }

  readNext(...reads) {
    this.replyNext({ reads });
  }

  get calls() {
    return [...this.#earlierCalls, ...this.stack.calls];
  }

  get chatCalls() {
    return this.calls.filter((call) => !call.modelId.includes('nova-micro'));
  }

  get smallCalls() {
    return this.calls.filter((call) => call.modelId.includes('nova-micro'));
  }

  get logs() {
    return readFileSync(this.stack.logPath, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** The name and content of every object, and every item, as one text. */
  async everythingStored() {
    const client = new DynamoDBClient(this.stack.clients.dynamo);
    const items = [];
    for await (const page of paginateScan({ client }, { TableName: this.stack.tableName })) items.push(...page.Items);
    client.destroy();
    const files = readdirSync(join(this.options.dataDir, 'bucket'), { recursive: true, withFileTypes: true });
    const objects = files
      .filter((file) => file.isFile())
      .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'));
    return [JSON.stringify(items), ...this.stack.objects.keys(''), ...objects].join('\n');
  }

  conversation(user = 'first-user', id: string = randomUUID()) {
    return new Conversation(this, user, id);
  }

  /** A conversation of a user who is in these groups. */
  member(user, ...groups) {
    return Object.assign(this.conversation(user), { groups });
  }

  /** A library has a conversation's routes for uploads and reads. */
  async library(settings = {}, user = 'first-user') {
    const { id } = await this.conversation(user).call('POST', '/api/libraries', { name: 'Staff', ...settings });
    return Object.assign(this.conversation(user, id), { kind: 'libraries' });
  }
}

export const filePart = ({ uploadId, filename, url = `upload:${uploadId}` }: any) => ({
  type: 'file',
  mediaType: 'application/octet-stream',
  filename,
  url,
});
export const inline = (filename, content) => ({
  filename,
  url: `data:application/octet-stream;base64,${Buffer.from(content).toString('base64')}`,
});

class Conversation {
  product: Product;
  user: string;
  id: string;
  groups?: string[];
  kind = 'conversations';

  constructor(product, user, id) {
    Object.assign(this, { product, user, id });
  }

  /** `path` is below this conversation, unless it starts with /api. */
  async request(method, path, body?, init = {}) {
    const { url, tokenFor } = this.product.stack;
    const headers = {
      authorization: `Bearer ${await tokenFor(this.user, this.groups)}`,
      ...(body !== undefined && { 'content-type': 'application/json' }),
    };
    const target = path.startsWith('/api') ? path : `/api/${this.kind}/${this.id}${path}`;
    return fetch(url + target, { method, headers, body: JSON.stringify(body), ...init });
  }

  async call(method, path, body?) {
    const response = await this.request(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  /** Posts a file, and does not wait for it. */
  async post(filename, content) {
    const bytes = Buffer.from(content);
    const form = await this.call('POST', '/uploads', { filename, size: bytes.length });
    expect((await postForm(form, bytes)).ok).toBe(true);
    return { uploadId: form.uploadId, filename, form };
  }

  /** Posts a file, and gives its row when no Lambda has work left. */
  async upload(filename, content) {
    const { uploadId } = await this.post(filename, content);
    await this.product.stack.idle();
    return this.call('GET', `/uploads/${uploadId}`);
  }

  async read(input) {
    const result = await this.call('POST', '/read', input);
    return { ...result, text: result.content.map((block) => block.text ?? '').join('\n') };
  }

  async events(kind) {
    await this.product.stack.turnsEnded();
    return (await this.call('GET', '/ledger')).turns
      .flatMap((turn) => turn.events)
      .filter((event) => event.kind === kind);
  }

  /** Starts a turn, and gives its response as soon as the stream is open. */
  begin(text, files = [], { id = randomUUID(), earlier = [], signal = undefined, ...rest } = {}) {
    const parts = [...files.map(filePart), ...[text].flat().map((value) => ({ type: 'text', text: value }))];
    const body = {
      id: this.id,
      trigger: 'submit-message',
      messages: [...earlier, { id, role: 'user', parts }],
      ...rest,
    };
    return this.request('POST', '/api/chat', body, { signal });
  }

  /** One turn. `first` and `last` are the requests that the chat model got in it. */
  async attempt(text, files = [], { id = randomUUID(), ...rest }: any = {}) {
    const before = this.product.chatCalls.length;
    const response = await this.begin(text, files, { id, ...rest });
    const body = await response.text();
    const chunks = [...body.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
    const calls = this.product.chatCalls.slice(before);
    return {
      id,
      status: response.status,
      body,
      chunks,
      calls,
      first: calls[0]?.request,
      last: calls.at(-1)?.request,
      replyId: chunks[0]?.messageId,
      finished: chunks.at(-1)?.type === 'finish',
      error: response.ok ? chunks.find((chunk) => chunk.type === 'error')?.errorText : JSON.parse(body).error.message,
      reply: chunks.map((chunk) => chunk.delta ?? '').join(''),
    };
  }

  /** One turn that must succeed, and the notes that follow it. */
  async say(text, files = [], options = {}) {
    const turn = await this.attempt(text, files, options);
    if (!turn.finished) throw new Error(`The turn failed (${turn.status}): ${turn.error}`);
    await this.product.stack.turnsEnded();
    return turn;
  }
}

export const MODEL_ERROR = { error: { name: 'ModelErrorException', message: 'The model failed.' } };
export const refusal = (message) => ({ error: { name: 'ValidationException', message } });

/** A reply that the model holds back until the test lets it go. */
export function heldReply(reply = { text: 'At last.' }) {
  let release;
  const promise = new Promise((resolve) => {
    release = () => resolve(reply);
  });
  return { promise, release };
}
