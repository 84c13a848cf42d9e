import { readFileSync } from 'node:fs';
import { DynamoDBClient, PutItemCommand, ScanCommand } from '@aws-sdk/client-dynamodb';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { tool } from 'ai';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { startProduct } from '../support/product.ts';
import { imagesIn, promptText } from '../support/prompts.ts';

/** The fixture is what a release really wrote. It is never regenerated: a new format gets a new one beside it. */
async function restored(version, options = {}) {
  const { items, objects } = JSON.parse(readFileSync(new URL(`format-${version}.json`, import.meta.url), 'utf8'));
  const { product } = await startProduct({}, options);
  const { clients, tableName: TableName, bucketName: Bucket } = product.stack;
  const [dynamo, s3] = [new DynamoDBClient(clients.dynamo), new S3Client(clients.s3)];
  for (const Item of items) await dynamo.send(new PutItemCommand({ TableName, Item }));
  for (const [Key, base64] of Object.entries<string>(objects)) {
    await s3.send(
      new PutObjectCommand({ Bucket, Key, Body: Buffer.from(base64, 'base64'), Metadata: { format: String(version) } }),
    );
  }
  return product.conversation('first-user', 'kept');
}

it('a conversation that format 1 stored opens whole, and goes on', async () => {
  const chat = await restored(1);
  const { messages } = await chat.call('GET', '');
  expect(messages.filter(({ role }) => role === 'user').map(({ id }) => id)).toEqual([
    'm1',
    'm2',
    'm3',
    'm4',
    'm5',
    'm6',
  ]);
  expect((await chat.call('GET', '/ledger')).totals).toMatchObject({ turns: 6, reads: 1, feedback: { up: 1 } });
  expect((await chat.read({ upload_id: 'fees.pdf', query: 'berth' })).text).toContain('40 crowns');
  expect(
    (await chat.read({ upload_id: 'calls.csv', table: { aggregates: [{ fn: 'sum', column: 'Calls' }] } })).text,
  ).toMatch(/\b7\b/);
  expect((await chat.read({ upload_id: 'conversation', pattern: 'locker' })).text).toContain('5521');

  const { first } = await chat.say('Hello again.');
  expect(promptText(first)).toMatch(
    /<document-digest name="calls.csv".*was deleted.*<notes>.*<conversation-summary>They spoke of a locker/s,
  );
  expect(promptText(first)).toContain('<document-digest name="fees.pdf"');
  expect(imagesIn(first)).toHaveLength(1);

  const edited = await chat.say('Another start.', [], { id: 'm1' });
  expect(edited.first.messages, 'a turn that the old format compacted is found by its id').toHaveLength(1);
});

it('a workbook that format 2 stored keeps its units', async () => {
  const chat = await restored(2);
  const table = { where: [{ column: 'Rate', op: '>', value: '5%' }], aggregates: [{ fn: 'sum', column: 'Fee' }] };
  expect((await chat.read({ upload_id: 'fees.xlsx', table })).text).toMatch(/\b70\b/);
});

it('an upload of a format that version 2 did not know is stored as version 3', async () => {
  const { product } = await startProduct();
  const chat = product.conversation();
  await chat.upload('terms.rtf', Buffer.from(String.raw`{\rtf1 The fee is 9.\par}`));
  await chat.upload('terms.txt', Buffer.from('The fee is 9.'));
  const { clients, tableName: TableName } = product.stack;
  const { Items = [] } = await new DynamoDBClient(clients.dynamo).send(new ScanCommand({ TableName }));
  const versions = Items.flatMap(({ format, v }) => (format ? `${format.S} ${v?.N}` : []));
  expect(versions.sort()).toEqual(['rtf 3', 'txt 1']);
});

it('a conversation that format 3 stored opens whole with its library, and runs the call that was waiting', async () => {
  const close = tool({ inputSchema: z.object({ id: z.number() }), execute: ({ id }) => `Closed ${id}.` });
  const chat = await restored(3, { application: { tools: { close } } });
  const { messages, libraries } = await chat.call('GET', '');
  expect([messages.length, libraries.length]).toEqual([12, 1]);
  expect(messages.flatMap(({ parts }) => parts.filter(({ toolCallId }) => toolCallId))).toMatchObject([
    { type: 'tool-ticket', output: { id: 7, title: 'The winch is stuck' } },
    { type: 'tool-close', state: 'approval-requested' },
  ]);
  expect((await chat.read({ sql: 'SELECT sum(Calls) FROM "calls.csv"' })).text).toMatch(/\b7\b/);
  expect((await chat.read({ pattern: 'mileage' })).text).toContain('77 pence');
  expect((await chat.read({ upload_id: 'conversation', pattern: 'locker' })).text).toContain('5521');

  const { approval } = messages.at(-1).parts.at(-1);
  const parts = [{ type: 'tool-close', state: 'approval-responded', approval: { ...approval, approved: true } }];
  const { first } = await chat.say('', [], { messages: [{ ...messages.at(-1), parts }] });
  expect(promptText(first)).toMatch(
    /handbook\.md.*<document-digest name="calls.csv".*They spoke of a locker.*Berth 12 is free.*winch is stuck.*Closed 7/s,
  );

  const shown = () => chat.product.stack.objects.keys('data/').filter((key) => key.includes('/shown/k'));
  expect(shown()).toHaveLength(1);
  await chat.call('DELETE', `/api/libraries/${libraries[0]}`);
  expect(shown(), 'what was drawn from the library goes with it').toEqual([]);
});
