import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { matchByValue } from '../../cli/eval/by-value.ts';
import { wilsonInterval } from '../../cli/eval/summary.ts';
import { main } from '../../cli/main.ts';
import { promptText } from '../../local/bedrock/prompt.ts';
import { parseRequest } from '../../local/offline/parsed-request.ts';
import * as stacks from '../../local/stack.ts';
import * as pool from '../../shared/documents/pool/parsers.ts';
import { parseSettings } from '../../shared/settings.ts';
import { save, sharedParsers } from '../local/documents/folder.ts';
import { scratchFolders } from '../local/support.ts';
import { makePdf } from '../support/pdf.ts';

const scratch = scratchFolders();
const shared = sharedParsers();
afterAll(shared.close);
const { startLocalStack } = stacks;

const DOCUMENTS = {
  'lease.pdf': makePdf(['The rent is due in May.', 'The deposit is 900 crowns. <img src=x>']),
  'long.md': `# Log\n\n${'The ferry left the harbour on time and came back before dark.\n\n'.repeat(1500)}`,
};
const DEPOSIT = { file: 'lease.pdf', question: 'How large is the deposit?', answer: 900, pages: [2] };
const RENT = { file: 'lease.pdf', question: 'When is rent due? <script>', answer: 'In May', pages: [1] };
const FERRY = { file: 'long.md', question: 'How many ferries are there?', answer: '1' };

const folderWith = (...lines) =>
  save(scratch(), {
    ...DOCUMENTS,
    'q.jsonl': lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\r\n'),
  });

const isAsked = (request, { question }) => parseRequest(request).question.endsWith(question);

/** It always cites page 2, and is wrong about the rent only where it has Dogear's tool. */
function scripted(request) {
  const prompt = promptText(request);
  if (prompt.includes('You grade')) return { text: /June|Reed|went up/.test(prompt) ? 'WRONG' : '**Right**' };
  if (!prompt.includes('"Answer:"')) return { text: 'An abstract.' };
  const rent = request.toolConfig ? 'June <b>' : 'May';
  const answer = isAsked(request, RENT) ? rent : isAsked(request, FERRY) ? 'one, so 1' : '900';
  const id = / (?:upload_)?id="(\w{4,})"/.exec(prompt)?.[1];
  return { text: `See clause 14 [p. 2](upload:${id}#page=2).\n\nAnswer: ${answer}` };
}

/** Without a `model`, the offline stand-in answers. */
async function evaluate(folder, model?, ...args: string[]) {
  const prompts: string[] = [];
  const asked: string[] = [];
  const respond = (request) => {
    prompts.push(promptText(request));
    if (prompts.at(-1)!.includes('"Answer:"')) asked.push(parseRequest(request).question);
    return model(request);
  };
  const application = { models: [{ id: parseSettings({}).CHAT_MODEL_ID, contextTokens: 16_000 }] };
  vi.spyOn(pool, 'createParsers').mockReturnValue(shared.parsers);
  vi.spyOn(stacks, 'startLocalStack').mockImplementation((options) =>
    startLocalStack(model ? { ...options, application, model: respond } : options),
  );
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  const flags = ['--out', join(folder, 'out'), ...(model ? ['--model', 'bedrock'] : []), ...args];
  const code = await main(['eval', join(folder, 'q.jsonl'), ...flags]);
  const [out, err] = spies.map((spy) => spy.mock.calls.map(([text]) => text).join(''));
  vi.restoreAllMocks();
  return { code, out: out!, err: err!, prompts, asked };
}

describe('dogear eval', () => {
  it('compares the two ways, keeps a document over the window apart, and shows the wrong answer', async () => {
    const folder = folderWith(DEPOSIT, '', FERRY, RENT);
    const { code, out, err, prompts } = await evaluate(folder, scripted, '--json');
    expect(code).toBe(0);
    const summary = JSON.parse(out);
    expect(summary).toMatchObject({
      unfinished: 0,
      graderMistakes: 0,
      dogear: { right: { count: 1, of: 2 }, rightByValue: { count: 1, of: 1 }, rightByModel: { count: 0, of: 1 } },
      resent: { right: { count: 2, of: 2 }, citationsOnEvidence: { count: 1, of: 2 }, calls: 2, sentWhole: 2 },
      tooLong: { files: ['long.md'], dogear: { right: { count: 1, of: 1 }, sentWhole: 0 } },
    });
    expect(summary.spentUsd).toBeGreaterThan(summary.dogear.costUsd + summary.resent.costUsd);
    expect(err).toMatch(/6 of 6 answers, \$0\.\d+ spent\. Line 3, Resent whole: the document does not fit/);
    expect(
      prompts.filter((prompt) => prompt.includes(RENT.question) && prompt.includes(DEPOSIT.question)),
    ).toHaveLength(2);

    const page = readFileSync(summary.report, 'utf8');
    expect(page).toMatch(/wrong \(model-graded\).*June &lt;b&gt;.*<img src="data:image.*900 crowns\. &lt;img/s);
    expect(page).not.toMatch(/<script|<b>|<img src=x/);
    expect(readdirSync(join(folder, 'out')).sort()).toEqual(['.gitignore', 'answers.jsonl', 'report.html']);
  });

  it('plays a file in conversations of bounded length, each in one stretch and with a warm cache', async () => {
    const lines = ['A', 'B', 'C'].map((name) => ({ file: 'log.md', question: `When did ferry ${name} leave?` }));
    const folder = save(folderWith(...lines), { 'log.md': DOCUMENTS['long.md'].slice(0, 12_000) });
    const { out, asked } = await evaluate(folder, scripted, '--turns', '2', '--json');
    expect(asked.map((question) => /ferry (\w) leave/.exec(question)![1]).join('')).toBe('ABABCC');
    const { dogear, resent } = JSON.parse(out);
    expect([dogear.conversations, resent.conversations]).toEqual([2, 2]);
    // The second of three prompts of about one size comes from the cache.
    expect(resent.cachedTokens / resent.inputTokens).toBeCloseTo(1 / 3, 1);
  });

  it('resends a document in a new conversation once the replies have crowded it out of the window', async () => {
    const lines = [FERRY, { ...FERRY, question: 'And how many harbours?' }].map((line) => ({
      ...line,
      file: 'log.md',
    }));
    const folder = save(folderWith(...lines), { 'log.md': DOCUMENTS['long.md'].slice(0, 44_000) });
    const wordy = (request) => ({ text: `${'It sailed. '.repeat(request.toolConfig ? 1 : 1500)}\nAnswer: 1` });
    const { out } = await evaluate(folder, wordy);
    expect(out).toMatch(/Conversations +1 +2\n.*whole document +0 +2\n.*had to open more conversations/s);
  });

  it('warns of a model that cannot grade, and shows the evidence beside a wrong answer that cites nothing', async () => {
    const folder = folderWith(RENT);
    const { out } = await evaluate(folder, () => ({ text: 'WRONG' }));
    expect(out).toMatch(/Do not trust the model-graded verdicts.*got 2 of them wrong/);
    expect(readFileSync(join(folder, 'out/report.html'), 'utf8')).toMatch(/Evidence: page 1<\/summary><img src="data:/);
  });

  it('goes on after its budget, a failure and Ctrl+C, and pays for no answer twice', async () => {
    const folder = folderWith(DEPOSIT, RENT);
    const spent = await evaluate(folder, scripted, '--budget', '0.0001');
    expect(spent).toMatchObject({ code: 5, err: expect.stringContaining('The budget of $0.0001 is spent.') });
    expect(spent.out).toContain('leaves out 2 of 2 questions');
    appendFileSync(join(folder, 'out/answers.jsonl'), '{"setup":"half a li');

    const broken = await evaluate(folder, (request) => {
      if (!isAsked(request, RENT)) return scripted(request);
      if (request.toolConfig) return { error: { name: 'AccessDeniedException', message: 'No.' } };
      process.listeners('SIGINT').at(-1)!('SIGINT');
      return new Promise(() => {});
    });
    expect(broken).toMatchObject({ code: 130, out: expect.stringMatching(/Right answers +1 of 1 \(100%\) +1 of 1/) });

    const last = await evaluate(folder, scripted);
    expect(last).toMatchObject({ code: 0, out: expect.stringMatching(/Right answers +1 of 2 \(50%\) +2 of 2/) });
    const asked = [spent, broken, last].flatMap((run) => run.asked);
    expect(asked.filter((question) => question.endsWith(DEPOSIT.question))).toHaveLength(2);
    const again = await evaluate(folder, scripted, '--budget', '0.0001');
    expect(again).toMatchObject({ code: 0, prompts: [], out: last.out });
  });

  it('grades only numbers with the offline stand-in, and goes on past a file that is refused', async () => {
    const folder = save(folderWith({ ...DEPOSIT, file: 'empty.txt' }, DEPOSIT, RENT), { 'empty.txt': '' });
    const { code, out, err } = await evaluate(folder);
    expect(out).toMatch(/by value +1 of 1 .*model-graded +- +-\nNot graded +1 +1.*other answers are not graded/s);
    expect({ code, err }).toMatchObject({ code: 3, err: expect.stringContaining('dogear: Line 1, empty.txt: ') });
  });

  it.each([
    ['{"file": ', 2, 'This is not JSON'],
    ['[]', 2, 'Expected an object'],
    [{ file: 'lease.pdf' }, 2, '"question" must be some text'],
    [{ ...RENT, pages: [0] }, 2, '"pages" must be a list of page numbers from 1'],
    [{ ...RENT, file: 'gone.pdf' }, 3, 'gone.pdf'],
  ])('names the line of %j before it asks anything', async (line, code, cause) => {
    const result = await evaluate(folderWith(DEPOSIT, '', line), scripted);
    expect(result).toMatchObject({ code, prompts: [], err: expect.stringMatching(`q.jsonl, line 3: .*${cause}`) });
  });
});

describe('grading by value', () => {
  it.each([
    ['$1577.00', 'It was $1,577 million (p. 60).', 'right'],
    ['30758000.0', '**Answer:** $30.8 million', 'right'],
    ['30758000.0', 'Answer: $30 million', 'wrong'],
    ['$8.70', 'Answer: 8.738', 'right'],
    ['2.6%', 'Answer: 2.63 percent', 'right'],
    ['2.6%', 'Answer: 3%', 'wrong'],
    ['25%', 'Answer: 0.25', 'right'],
    ['25%', 'Answer: 0.25%', 'wrong'],
    ['1234.5', 'Answer: 1.234,50 €', 'right'],
    ['1234.5', 'Answer: 1 234,5', 'right'],
    ['4', 'Answer: 4.4', 'wrong'],
    ['4', 'There are 5 in Q4 (p. 4).', 'wrong'],
    ['4', 'Of 4 sites, one closed.\nAnswer: 3', 'wrong'],
    ['4', 'In 2022 there were 4.', 'right'],
    ['4', 'Either 4 or 5.', 'among others'],
    ['4', 'Four.', 'no number'],
    ['2008', 'Answer: 2009', 'wrong'],
    ['-24.5%', 'Answer: −24.5%', 'right'],
    ['-24.5%', 'It fell by 24.5%.', 'other sign'],
    ['2009-07', 'Answer: 2009', undefined],
    ['5 km', 'Answer: 5 miles', undefined],
  ])('takes %s and "%s" as %s', (answer, reply, match) => {
    expect(matchByValue('What was it in 2022?', answer, reply)).toBe(match);
  });

  it('takes the scale from the question, and is not fooled by a choice that the reply repeats', () => {
    const inMillions = (reply) => matchByValue('What was it (in USD millions)?', '1577', reply);
    expect(['$1.577 billion', '1,577', '1,577 billion'].map(inMillions)).toEqual(['right', 'right', 'wrong']);
    expect(matchByValue('Which was better, 2008 or 2009?', '2008', '2009 beat 2008.')).toBe('among others');
  });
});

it.each([
  [8, 10, 0.4902, 0.9433],
  [0, 10, 0, 0.2775],
  [4, 4, 0.5101, 1],
])("gives Wilson's interval for %i of %i", (count, of, low, high) => {
  expect(wilsonInterval({ count, of })).toEqual([expect.closeTo(low, 3), expect.closeTo(high, 3)]);
});
