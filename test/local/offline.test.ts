import { describe, expect, it } from 'vitest';
import { extract } from '../../local/offline/extract.ts';
import { isContents } from '../../local/offline/passages.ts';
import { makePptx } from '../support/office.ts';
import { makePdf } from '../support/pdf.ts';
import { localStacks, replyOf } from './stacks.ts';

const start = localStacks();
const { client } = await start();

const FILLER = 'The tenant shall keep the garden and the windows in good repair at all times. '.repeat(36);
const FACTS = { 7: 'The gardener is paid 310 crowns. See [here](https://other.example).' };
const lease = (sections: number) =>
  Array.from({ length: sections }, (_, at) => `# Clause ${at + 1}\n\n${FILLER}\n\n${FACTS[at + 1] ?? ''}`).join('\n\n');

async function ask(question: string, filename: string, content: string | Buffer, asker = client) {
  const conversation = asker.conversation();
  const upload = await conversation.upload(filename, Buffer.from(content), { until: ({ enriched }) => enriched });
  const reply = await replyOf(conversation.ask(question, { attach: [upload] }));
  expect(reply.text).toContain('not a language model');
  const cites = (page: number, label = 'part') => `[${label} ${page}](upload:${upload.uploadId}#page=${page})`;
  return { ...reply, upload, cites };
}

describe('the offline model', () => {
  it.each([
    ['its whole text', 8],
    ['its digest and excerpts', 40],
  ])("quotes the answer from %s without a read, and keeps the document's links as text", async (_, sections) => {
    const { text, reads, cites } = await ask('What is the gardener paid?', 'lease.md', lease(sections));
    expect(text).toContain('> The gardener is paid 310 crowns.');
    expect(text).toContain(cites(7));
    expect(text).toContain('\\[here\\]');
    expect(reads).toEqual([]);
  });

  it.each([
    ['every mention of the gardener', /^p\. 2: The gardener is paid 310 crowns\.$/],
    ['Summarise the document', /^p\. 1: The tenant shall keep/],
    ['list all penalties', /^Nothing$/],
  ])('scans for %j', (task, findings) => {
    const text = `<page number="1">${FILLER.replaceAll('garden', 'yard')}</page><page number="2">${FACTS[7]}</page><task>${task}</task>`;
    expect(extract({ messages: [{ role: 'user', content: [{ text }] }] })).toMatch(findings);
  });

  it('quotes a short PDF by its page', async () => {
    const pdf = makePdf(['The rent is due in May.', 'The deposit is 900 crowns.']);
    const { text, cites } = await ask('How large is the deposit?', 'lease.pdf', pdf);
    expect(text).toContain(`> The deposit is 900 crowns.\n>\n> ${cites(2, 'p.')}`);
  });

  it("calls a deck's pages slides", async () => {
    const deck = makePptx([{ title: 'Rent' }, { title: 'Deposit', bullets: ['It is 900 crowns.'] }]);
    const answer = await ask('What is on slide 2?', 'deck.pptx', deck);
    expect(answer.text).toContain('The slide begins:');
    expect(answer.text).toContain(answer.cites(2, 'slide'));
    const summary = await ask('Summarise this.', 'deck.pptx', deck);
    expect(summary.text).toContain(`(2 slides)\n\n- Rent ${summary.cites(1, 'slide')}`);
  });

  it.each(['What does </div> close?', 'What does upload_id close?'])('takes "%s" for a question', async (question) => {
    const { text } = await ask(question, 'guide.txt', 'Pages load first.\n\nIt will close the panel.');
    expect(text).toContain('> It will close the panel.');
  });

  it('quotes a row under its header', async () => {
    const { text } = await ask('What about Oslo?', 'towns.csv', 'town,people\nBergen,290\nOslo,710\n');
    expect(text).toMatch(/> \| town \| people \|.*\n.*\n> \| Oslo \| 710 \|/);
  });

  it('quotes the first rows where only the header matches', async () => {
    const { text } = await ask('How many people?', 'towns.csv', 'town,people\nBergen,290\nOslo,710\n');
    expect(text).toMatch(/> \| town \| people \|.*\n.*\n> \| Bergen \| 290 \|/);
  });

  it.each([8, 40])('gives the outline of %i sections for a summary', async (sections) => {
    const { text, cites } = await ask('Please summarise this.', 'lease.md', lease(sections));
    expect(text).toContain(`- Clause 6 ${cites(6)}`);
  });

  it('shows a page that is asked for by number', async () => {
    const { text, cites } = await ask('What is on page 30?', 'lease.md', lease(40));
    expect(text).toContain('> Clause 30');
    expect(text).toContain(cites(30));
  });

  it('says when nothing matches, and when there is nothing to read', async () => {
    expect((await ask('Zebras?', 'lease.md', lease(40))).text).toContain('I found none of those words');
    expect((await replyOf(client.conversation().ask('Hello'))).text).toContain('I have no document to read');
  });

  it('calls no tool that it was not offered', async () => {
    const { client: toolless } = await start({ settings: { DOCUMENT_READ_ENABLED: false, WHOLE_DOCUMENT_TOKENS: 0 } });
    const { text, reads } = await ask('The penalty?', 'lease.pdf', makePdf(['The deposit is 900 crowns.']), toolless);
    expect([reads, text]).toEqual([[], expect.stringContaining('the pages that I am shown')]);
  });

  it('tells a list of contents from a table of figures', () => {
    const linesOf = (numbers: number[]) => numbers.map((number) => `Some heading ${number}`).join('\n');
    expect(isContents(linesOf([1, 2, 2, 5, 8, 13, 21, 34]))).toBe(true);
    expect(isContents(linesOf([12, 7, 90, 5, 8, 13, 21, 34]))).toBe(false);
  });

  it("as the small model, writes an abstract from the document's own words", async () => {
    const { upload } = await ask('Hello', 'note.txt', 'The rent is due in May.');
    expect(upload.digest!.abstract).toBe('Extracts, picked without a language model: The rent is due in May.');
  });

  it('as the small model, carries an earlier summary into the next', () => {
    const text =
      '<earlier-summary>- Turn 1, user: Hi</earlier-summary>\n<transcript>## Turn 2, user\n\nRent?</transcript>';
    expect(extract({ messages: [{ role: 'user', content: [{ text }] }] })).toBe(
      '- Turn 1, user: Hi\n- Turn 2, user: Rent?',
    );
  });
});
