import { tool } from 'ai';
import { describe, expect } from 'vitest';
import { z } from 'zod';
import { expectAccessible } from './support/accessibility.ts';
import { test as base, script } from './support/fixtures.ts';
import { expectCount, expectFocus, expectText, expectValue } from './support/visitor.ts';

const HAIKU = 'global.anthropic.claude-haiku-4-5-20251001-v1:0';
const inputSchema = z.object({ id: z.number(), note: z.string().optional() });
const closed: number[] = [];

const application = {
  models: ['global.anthropic.claude-sonnet-4-6', { id: HAIKU, name: 'Quick' }],
  tools: {
    ticket: tool({ inputSchema, execute: ({ id }) => ({ title: `<b>Winch ${id}</b>` }) }),
    broken: tool({ inputSchema, execute: (): Promise<string> => Promise.reject(new Error('The system is down.')) }),
    close: tool({ inputSchema, needsApproval: true, execute: ({ id }) => `Closed ${closed.push(id)} so far` }),
  },
};

const test = base.extend({ stackOptions: { application } });

const calls = (name: string, ...ids: number[]) => ({ toolCalls: ids.map((id) => ({ name, input: { id } })) });

test("a tool's step opens to its input and result, and the picked model stays in force", async ({
  visitor,
  server,
}) => {
  const { page, ask, open, replies } = visitor;
  const picker = page.getByRole('combobox', { name: 'Model' });
  await picker.selectOption({ label: 'Quick' });
  script.push(calls('ticket', 7), calls('broken', 7), { text: 'It is the winch.' });
  await expectText(await ask('What is ticket 7?')).toMatch(/^Used ticket\s+broken failed\s+It is the winch.$/);
  expect(server.stack.calls[0]!.modelId).toBe(HAIKU);

  await page.reload();
  await replies.getByText('Used ticket').click();
  await replies.getByText('broken failed').click();
  await expectText(replies).toMatch(/id\s+7.*"title": "<b>Winch 7<\/b>".*The tool failed/s);
  await expectValue(picker).toBe(HAIKU);
  await open('New conversation');
  await expectValue(picker).toBe(application.models[0]);
});

describe('a tool that needs approval', () => {
  test('runs only where it is allowed, also after a reload and a lost answer', async ({ visitor }) => {
    const { page, send, ask, hold, button, box, alert, replies } = visitor;
    const requests = replies.getByRole('group', { name: 'Allow the model to use close?' });
    script.push(calls('close', 7, 8), { text: 'One is closed.' }, calls('close', 9), { text: 'As you wish.' });
    await send('Close them');
    await expectCount(requests).toBe(2);
    await page.reload();
    await expectText(requests).toMatch(/id\s+7.*id\s+8/s);
    await expectAccessible(page);

    await button('Decline').first().click();
    await (await hold('**/api/chat', () => button('Allow').click())).abort();
    await expectText(alert).toContain('The server cannot be reached.');
    expect(closed).toEqual([]);
    await button('Allow').click();
    await expectText(replies).toMatch(/^Declined close\s+Used close\s+One is closed.$/);
    await expectFocus(box);

    await send('And the last');
    await expectCount(requests).toBe(1);
    await ask('Never mind');
    await expectText(replies.nth(1)).toBe('Declined close');
    expect(closed).toEqual([8]);
  });
});
