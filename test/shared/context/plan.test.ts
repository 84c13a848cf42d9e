import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ceilingOf } from '../../../shared/context/budget.ts';
import { bedrockProfile } from '../../../shared/model/bedrock/request.ts';
import { range } from '../../../shared/numbers.ts';
import { fits } from '../../../shared/text/room.ts';
import { imagesIn, onlyAppends, Planner, partsOf, ROOM, textIn } from '../../support/planner.ts';

const COLD = { after: 400 };

describe('on the turn that attaches it, a document', () => {
  it('is all its text if it is short, with the pictures of its visual pages, and otherwise its digest', () => {
    const chat = new Planner();
    const files = [
      chat.document('a.pdf', 500, { visual: 2 }),
      chat.document('b.pdf', 9000),
      chat.document('c.pdf', 30_000),
    ];
    const { first, formOf } = chat.say('Hello.', files);
    expect([files.map(formOf), imagesIn(first)]).toEqual([['text', 'text', 'digest'], 2]);
    expect(partsOf(first).some(({ kind }) => kind === 'pdf')).toBe(false);
  });

  it('that awaits OCR is whole only with its pictures', () => {
    const chat = new Planner();
    const files = [1, 0].map((visual) => chat.document('scan.pdf', 20, { visual, pagesAwaitingOcr: 1 }));
    expect(files.map(chat.say('Hello.', files).formOf)).toEqual(['text', 'digest']);
  });

  it("goes without its pictures where its message's images have taken their room", () => {
    const chat = new Planner();
    const document = chat.document('a.pdf', 500, { visual: 3 });
    const { first, formOf } = chat.say('Look.', [document, ...range(1, 18).map((seed) => chat.image(`${seed}.png`))]);
    expect([formOf(document), imagesIn(first)]).toEqual(['text', 18]);
  });

  it('is not sent twice when it is attached again', () => {
    const chat = new Planner();
    const file = chat.document('a.pdf', 9000);
    const [once, twice] = [chat.say('Hello.', [file]), chat.say('Again.', [file])];
    expect(twice.plan.load.tokens - once.plan.load.tokens).toBeLessThan(100);
  });

  it('brings no picture to a model that does not see, nor to one that has refused the request', () => {
    const blind = new Planner({}, bedrockProfile({ id: 'meta.llama3-3-70b-instruct-v1:0' }));
    for (const [chat, refused] of [[blind], [new Planner(), 'invalid']] as any) {
      const { first } = chat.say('Hello.', [chat.document('a.pdf', 500, { visual: 1 }), chat.image('b.png')], {
        refused,
      });
      expect([imagesIn(first), textIn(first).includes('Image not shown')]).toEqual([0, true]);
    }
  });
});

describe('on later turns, a document', () => {
  it('is its digest from the first cold turn on, unless it is too small for that to pay', () => {
    const chat = new Planner();
    const files = [chat.document('medium.md', 7000), chat.document('small.md', 1000)];
    const turns = [
      chat.say('Hello.', files),
      chat.say('Hello.', [], { after: 290 }),
      chat.say('Hello.', [], COLD),
      chat.say('Back to medium.md.'),
    ];
    expect(turns.map(({ formOf }) => files.map(formOf).join())).toEqual([
      'text,text',
      'text,text',
      'digest,text',
      'digest,text',
    ]);
  });

  it.each([
    ['Harbour 2026.md', 'Look at Harbour 2026.md again.', 'text'],
    ['Harbour 2026.md', 'What did harbour 2026 say?', 'text'],
    ['Harbour 2026.md', 'What about the harbour?', 'digest'],
    ['a.md', 'What is in data.md?', 'digest'],
  ])('called %s is kept on a cold turn only if the message names it: %s', (name, message, form) => {
    const chat = new Planner();
    const file = chat.document(name, 7000);
    chat.say('Hello.', [file]);
    expect(chat.say(message, [], COLD).formOf(file)).toBe(form);
  });

  it('gains what OCR has found only when the cache is cold', () => {
    const chat = new Planner();
    const scan = chat.document('scan.pdf', 20, { visual: 1, pagesAwaitingOcr: 1 });
    chat.say('Hello.', [scan]);
    chat.uploads.set(scan, { ...chat.uploads.get(scan), revision: 'r2', pagesAwaitingOcr: 0 });
    const turns = [chat.say('Hello.'), chat.say('Hello.', [], COLD)];
    expect(turns.map(({ first }) => /\/(r\d)\/pages/.exec(textIn(first))[1])).toEqual(['r1', 'r2']);
  });

  it('has its reads shrunk to a line at a cold turn', () => {
    const chat = new Planner();
    const file = chat.document('long.md', 30_000);
    chat.say('Hello.', [file], { reads: file });
    expect(textIn(chat.say('Hello.', [], COLD).first)).toContain(`[No longer shown: ${file} pages 3-5]`);
  });

  it("shrinks to its handle when newer digests fill the digests' budget", () => {
    const chat = new Planner({ COMPACTION_TOKENS: 4000 });
    const files = range(1, 3).map((seed) => chat.document(`${seed}.md`, 30_000, { digestTokens: 450 }));
    for (const file of files) chat.say('Hello.', [file]);
    expect(files.map(chat.say('Hello.', [], COLD).formOf)).toEqual(['handle', 'digest', 'digest']);
  });

  it.each([
    [{ DOCUMENT_OFFLOAD: 'next-turn' }, 500, 1, 'digest'],
    [{ DOCUMENT_OFFLOAD: 'never', COMPACTION_TOKENS: 8000 }, 30_000, 400, 'text'],
    [{ DOCUMENT_REHYDRATE_ENABLED: false }, 7000, 400, 'placeholder'],
  ])('follows the settings %j', (settings, tokens, after, form) => {
    const chat = new Planner(settings);
    const file = chat.document('a.md', tokens);
    expect([chat.say('Hello.', [file]).formOf(file), chat.say('Hello.', [], { after }).formOf(file)]).toEqual([
      'text',
      form,
    ]);
  });
});

describe('the cache', () => {
  const secondTurn = (change, profile?) => {
    const chat = new Planner({}, profile);
    const [file, draft] = [chat.document('a.md', 7000), chat.document('draft.md', 7000)];
    chat.say('Hello.', [file]);
    change(chat, file, draft);
    const { cache, formOf } = chat.say('Hello.');
    return { chat, result: `${cache} ${formOf(file)}` };
  };

  it.each([
    ['warm text', 'a file that was never sent is deleted', (chat, _, draft) => chat.delete(draft)],
    ['file_deleted removed', 'a file of the prompt is deleted', (chat, file) => chat.delete(file)],
    [
      'prompt_changed digest',
      'the system prompt changes',
      (chat) => Object.assign(chat.settings, { SYSTEM_PROMPT: 'Rhyme.' }),
    ],
    [
      'prompt_changed digest',
      "a tool's description changes",
      (chat) => chat.tools.splice(0, 1, { ...chat.tools[0], spec: { ...chat.tools[0].spec, description: 'New.' } }),
    ],
    [
      'idle digest',
      "the profile's lifetime has passed",
      (chat) => Object.assign(chat, { profile: { ...chat.profile, cacheSeconds: 1 } }),
    ],
  ])('is %s after %s', (expected, _, change) => {
    expect(secondTurn(change).result).toBe(expected);
  });

  it('is warm again on the turn after a deletion', () => {
    expect(secondTurn((chat, file) => chat.delete(file)).chat.say('Hello.').cache).toBe('warm');
  });

  it('is never warm for a model that caches no messages, which is therefore not resent whole documents', () => {
    expect(secondTurn(() => {}, bedrockProfile({ id: 'global.amazon.nova-2-lite-v1:0' })).result).toBe(
      'no_cache digest',
    );
  });

  it('stays warm over midnight, and the model is told the new date', () => {
    const chat = new Planner();
    const evening = chat.say('Hello.', [], { after: 15 * 3600 - 60 });
    const [morning, later] = [chat.say('Hello.', [], { after: 120 }), chat.say('Hello.')];
    expect(onlyAppends(evening.last, morning.first)).toBe(true);
    expect(textIn(later.first).match(/\d{4}-\d\d-\d\d/g)).toEqual(['2027-01-05', '2027-01-06']);
  });
});

describe('a saved checkpoint', () => {
  it('holds only what its turn has changed, however many files came before', () => {
    const chat = new Planner();
    for (const seed of range(1, 60)) chat.say('Hello.', [chat.document(`${seed}.md`, 30_000, { digestTokens: 100 })]);
    const turns = [
      chat.say('Hello.'),
      chat.say('Hello.', [], COLD),
      chat.say('Hello.', [chat.document('new.md', 30_000)]),
    ];
    expect(Math.max(...turns.map(({ saved }) => saved.length))).toBeLessThan(250);
    expect(chat.checkpoint.files).toHaveLength(61);
  });
});

describe('any conversation', () => {
  const file = fc.oneof(
    fc.record({ tokens: fc.constantFrom(300, 6000, 13_000, 80_000), visual: fc.constantFrom(0, 0, 4) }),
    fc.record({ bytes: fc.constantFrom(50_000, 3e6) }),
  );
  const step = fc.record({
    files: fc.array(file, { maxLength: 4 }),
    again: fc.option(fc.nat(), { freq: 2 }),
    deletes: fc.oneof(fc.nat(), { arbitrary: fc.constant(null), weight: 6 }),
    words: fc.constantFrom(5, 5, 3000),
    after: fc.constantFrom(1, 1, 200, 400),
    reads: fc.boolean(),
  });
  const settings = fc.record({
    COMPACTION_TOKENS: fc.constantFrom(12_000, 100_000),
    MAX_LIVE_IMAGES: fc.constantFrom(0, 3, 12),
    DOCUMENT_OFFLOAD: fc.constantFrom('when-cold', 'when-cold', 'next-turn', 'never'),
  });

  /** Plays the steps, and shows each turn to `check` with the one before it. */
  const holds = (check) =>
    fc.assert(
      fc.property(settings, fc.array(step, { minLength: 5, maxLength: 25 }), (chosen, steps) => {
        const chat = new Planner(chosen);
        const attached = [];
        let previous;
        for (const { files, again, deletes, words, after, reads } of steps) {
          const ids = files.map((each: any) =>
            each.bytes ? chat.image('a.png', each.bytes) : chat.document('a.pdf', each.tokens, { visual: each.visual }),
          );
          if (deletes !== null && attached.length) chat.delete(attached[deletes % attached.length]);
          if (again !== null && attached.length) ids.push(attached[again % attached.length]);
          attached.push(...ids);
          const read = reads ? attached.findLast((id) => chat.uploads.get(id).status === 'ready') : undefined;
          const turn = chat.say('word '.repeat(words), ids, { after, reads: read });
          check({ chat, turn, previous, attached });
          previous = turn;
        }
      }),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) },
    );

  it('only appends inside a turn, and on a warm turn unless a limit or a setting forces more', () => {
    let warmTurns = 0;
    holds(({ chat, turn, previous }) => {
      expect(onlyAppends(turn.first, turn.last)).toBe(true);
      if (turn.cache !== 'warm' || chat.settings.DOCUMENT_OFFLOAD === 'next-turn') return;
      const wasFull = turn.plan.checkpoint.shrunkBefore !== previous.plan.checkpoint.shrunkBefore;
      const stripped = (prompt) => textIn(prompt).split('Image not shown').length;
      if (wasFull || stripped(turn.first) > stripped(previous.last)) return;
      warmTurns++;
      expect(onlyAppends(previous.last, turn.first)).toBe(true);
    });
    expect(warmTurns).toBeGreaterThan(30);
  });

  it('keeps every handle, and nothing of a deleted file', () =>
    holds(({ chat, turn, attached }) => {
      const text = textIn(turn.last);
      expect(attached.filter((uploadId) => !text.includes(`upload_id="${uploadId}"`))).toEqual([]);
      const deleted = attached.filter((uploadId) => chat.uploads.get(uploadId).status === 'deleted');
      expect(
        deleted.filter((uploadId) => text.includes(`${uploadId}/`) || text.includes(`digest upload_id="${uploadId}"`)),
      ).toEqual([]);
    }));

  it("keeps the model's limits and the ceiling, and alternates its roles", () =>
    holds(({ chat, turn }) => {
      const { load } = turn.plan;
      expect(fits(load, ROOM)).toBe(true);
      expect(imagesIn(turn.first)).toBe(load.images);
      // One message may bring a ceiling's worth of files on top of a history that is nearly due for compaction.
      if (chat.settings.DOCUMENT_OFFLOAD !== 'never') expect(load.tokens).toBeLessThan(2.5 * ceilingOf(chat));
      const { messages } = turn.last;
      expect(
        messages.every(({ role, parts }, index) => role === (index % 2 ? 'assistant' : 'user') && parts.length),
      ).toBe(true);
      expect(messages.filter(({ cachePoint }) => cachePoint).length).toBeLessThanOrEqual(3);
    }));
});
