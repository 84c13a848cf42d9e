import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { FIRST_CHECKPOINT } from '../../../shared/conversation/checkpoint.ts';
import { range } from '../../../shared/numbers.ts';
import { collect } from '../../../shared/store/table.ts';
import { useStorage } from '../../support/storage.ts';

const { store, open, clock, newAddress, dynamo, name } = await useStorage();
const newTurns = () => store.conversation(newAddress()).turns('epoch');
const numbersOf = async (turns) => (await collect<any>(turns)).map((turn) => turn.number);

const turnOf = (number, parent, text = 'Hello'): any => ({
  number,
  parent,
  status: 'running',
  messageId: `m${number}`,
  replyId: `r${number}`,
  startedAt: 1,
  messages: [{ role: 'user', blocks: [{ kind: 'text', text }] }],
  saved: { whole: FIRST_CHECKPOINT },
  ledger: { calls: [], events: [] },
});

describe('stored turns', () => {
  it('are followed from the tip through their parents, past those that were rewound', async () => {
    const turns = newTurns();
    await turns.saveAll([turnOf(1, undefined), turnOf(2, 1), turnOf(3, 2), turnOf(4, 1), turnOf(5, 4)]);
    expect(await numbersOf(turns.lineage({ expected: 1 }))).toEqual([5, 4, 1]);
    expect(await numbersOf(turns.lineage({ upTo: 3 }))).toEqual([1]);
    expect(await turns.records()).toHaveLength(5);
    expect(await turns.find('r2')).toMatchObject({ number: 2 });
  });

  it("are read whole across DynamoDB's pages of 1 MB", async () => {
    const turns = newTurns();
    await turns.saveAll(range(1, 30).map((number) => turnOf(number, number - 1 || undefined, 'x'.repeat(90_000))));
    expect(await numbersOf(turns.lineage())).toEqual(range(1, 30).reverse());
  });

  it('keep a body that is over 400 KB in bytes, though not in characters', async () => {
    const address = newAddress();
    const turn = turnOf(1, undefined, '語'.repeat(150_000));
    await store.conversation(address).turns('epoch').start(turn, 'writer');
    const [stored] = await collect(open().conversation(address).turns('epoch').lineage());
    expect(stored.messages).toEqual(turn.messages);
  });

  it('still open when the object with their body has expired', async () => {
    const address = newAddress();
    const turns = store.conversation(address).turns('epoch');
    await turns.start(turnOf(1, undefined, 'x'.repeat(150_000)), 'writer');
    await turns.remove([]);
    const [stored] = await collect(open().conversation(address).turns('epoch').lineage());
    expect(JSON.stringify(stored.messages)).toContain('expired');
  });

  it('are written by one worker, and by none once they are sealed', async () => {
    const turns = newTurns();
    expect(await turns.start(turnOf(1, undefined), 'first')).toBe(true);
    expect(await turns.start(turnOf(1, undefined), 'second')).toBe(false);
    expect(await turns.seal(1)).toBe(true);
    expect(await turns.save({ ...turnOf(1, undefined), status: 'complete' }, 'first')).toBe(false);
    expect(await turns.records()).toMatchObject([{ status: 'interrupted' }]);
  });

  it('keep their commit when an earlier save arrives after it', async () => {
    const turns = newTurns();
    await turns.start(turnOf(1, undefined), 'writer');
    await turns.save({ ...turnOf(1, undefined), status: 'complete' }, 'writer');
    await turns.save(turnOf(1, undefined), 'writer');
    expect(await turns.records()).toMatchObject([{ status: 'complete' }]);
  });

  it('are not brought back by a late write after their conversation is emptied', async () => {
    const conversation = store.conversation(newAddress());
    const turns = conversation.turns('epoch');
    await turns.start(turnOf(1, undefined), 'writer');
    await conversation.removeContents();
    expect([await turns.save(turnOf(1, undefined), 'writer'), await turns.annotate(1, { feedback: 1 })]).toEqual([
      false,
      false,
    ]);
    expect(await turns.records()).toEqual([]);
  });

  it('are passed over once the retention period has ended, before DynamoDB removes them', async () => {
    const turns = open({ retentionDays: 30 }).conversation(newAddress()).turns('epoch');
    await turns.start(turnOf(1, undefined), 'writer');
    clock.now += 20 * 86_400_000;
    await turns.start(turnOf(2, 1), 'writer');
    clock.now += 20 * 86_400_000;
    expect(await numbersOf(turns.lineage())).toEqual([2]);
  });

  it('are refused, not misread, when a newer release has stored them', async () => {
    const address = newAddress();
    const Item = { pk: { S: `CONV#${address.user}#c-1` }, sk: { S: 'TURN#epoch#000000001' }, v: { N: '999' } };
    await new DynamoDBClient(dynamo).send(new PutItemCommand({ TableName: name, Item }));
    await expect(store.conversation(address).turns('epoch').records()).rejects.toThrow(/newer than this release/);
  });
});
