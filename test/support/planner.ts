import { hardRoom } from '../../shared/context/budget.ts';
import { layout } from '../../shared/context/layout.ts';
import { plan } from '../../shared/context/plan.ts';
import { keyOf, render, sourcesOf } from '../../shared/context/render.ts';
import { blocksIn } from '../../shared/context/types.ts';
import { FIRST_CHECKPOINT, restoreCheckpoint, saveCheckpoint } from '../../shared/conversation/checkpoint.ts';
import { bedrockProfile } from '../../shared/model/bedrock/request.ts';
import { parseSettings } from '../../shared/settings.ts';
import { frozenOf } from '../../shared/store/frozen.ts';
import { documentRead } from '../../shared/tools/document-read.ts';

export const SONNET = bedrockProfile({ id: 'global.anthropic.claude-sonnet-4-6' });
export const ROOM = hardRoom(SONNET);

const PICTURE = { format: 'png', width: 1000, height: 750, bytes: 300_000 };

/** A conversation that is only planned: no storage, no model, and a clock that moves when it is told to. */
export class Planner {
  uploads = new Map();
  past = [];
  checkpoint: any = FIRST_CHECKPOINT;
  lastCall;
  now = Date.UTC(2027, 0, 5, 9);
  tools = [documentRead];
  pagePictures = new Map();
  settings;
  profile;

  constructor(settings = {}, profile = SONNET) {
    this.settings = parseSettings(settings);
    this.profile = profile;
  }

  /** A ready document of this many tokens, of whose pages `visual` have a picture. */
  document(filename, tokens, { visual = 0, digestTokens = 300, ...more } = {}) {
    const uploadId = `u${this.uploads.size + 1}x`;
    const digest = {
      text: `<document-digest name="${filename}" upload_id="${uploadId}">`.padEnd(4 * digestTokens, '.'),
    };
    const text = { tokens, bytes: 4 * tokens };
    const facts = {
      status: 'ready',
      format: 'pdf',
      unit: 'page',
      pages: 9,
      pagesAwaitingOcr: 0,
      revision: 'r1',
      size: 9,
    };
    this.uploads.set(uploadId, { uploadId, filename, text, digest, ...facts, ...more });
    const pictureOf = (_, index) => ({
      frozen: frozenOf(uploadId + index, [uploadId]),
      page: index + 1,
      picture: PICTURE,
    });
    if (visual) this.pagePictures.set(uploadId, Array.from({ length: visual }, pictureOf));
    return uploadId;
  }

  image(filename, bytes = PICTURE.bytes) {
    return this.document(filename, 0, { format: 'png', digest: undefined, picture: { ...PICTURE, bytes } });
  }

  delete(uploadId) {
    this.uploads.set(uploadId, { uploadId, status: 'deleted' });
  }

  /** One turn. `first` and `last` are its first and last prompts, around a read of the upload `reads`. */
  say(text, attach = [], { after = 1, reads = undefined, refused = undefined } = {}) {
    this.now += after * 1000;
    const files = attach.map((uploadId) => {
      const { filename: name = 'gone', picture } = this.uploads.get(uploadId);
      return { kind: 'attachment', uploadId, name, picture };
    });
    const number = (this.past.at(-1)?.number ?? 0) + 1;
    const running: any = {
      number,
      startedAt: this.now,
      messages: [{ role: 'user', blocks: [...files, { kind: 'text', text }] }],
    };
    const { uploads, pagePictures, profile, tools, settings } = this;
    const inputs: any = { past: this.past, running, uploads, pagePictures, profile, tools, settings };
    const decision = plan(inputs, { checkpoint: this.checkpoint, lastCall: this.lastCall, refused }, this.now);
    const { checkpoint } = decision.plan;

    if (reads) {
      const use = { kind: 'toolUse', id: `call-${number}`, name: 'document_read', input: { pages: '3-5' } };
      const blocks = [{ kind: 'readText', frozen: frozenOf(`Read ${number}.`.padEnd(6000, '.'), [reads]) }];
      const read = { mode: 'pages', pages: { [reads]: [3, 4, 5] } };
      const result = { kind: 'toolResult', id: use.id, status: 'success', blocks, read };
      running.messages.push({ role: 'assistant', blocks: [use] }, { role: 'user', blocks: [result] });
    }
    const last = layout(checkpoint, inputs);
    running.messages.push({ role: 'assistant', blocks: [{ kind: 'text', text: 'Noted.' }] });
    this.past = [...this.past, running].filter((turn) => turn.number >= checkpoint.keepFrom);
    this.lastCall = { at: this.now, estimatedTokens: last.load.tokens, reportedTokens: last.load.tokens };
    // As in the product, the next turn sees only what storage gives back.
    const saved = JSON.stringify(saveCheckpoint(this.checkpoint, checkpoint));
    this.checkpoint = restoreCheckpoint(this.checkpoint, JSON.parse(saved));

    const formOf = (uploadId) => blocksIn(decision.plan).find((block) => block.uploadId === uploadId)?.form;
    return { ...decision, saved, formOf, first: promptOf(decision.plan, profile), last: promptOf(last, profile) };
  }
}

/** Each stored content is rendered as its key, but a digest as itself, since a digest is what holds its handle. */
function promptOf(planned, profile) {
  const digests = new Map(planned.checkpoint.files.map(({ digest, uploadId }) => [digest?.hash, uploadId]));
  const contentOf = (key) =>
    Buffer.from(digests.has(key) ? `<document-digest upload_id="${digests.get(key)}"/>${key}` : key);
  return render(
    planned,
    new Map(
      sourcesOf(planned)
        .map(keyOf)
        .map((key) => [key, contentOf(key)]),
    ),
    profile,
  );
}

export const partsOf = ({ messages }) =>
  messages.flatMap(({ parts }) => parts.flatMap((part) => [part, ...(part.parts ?? [])]));
export const textIn = (prompt) => [prompt.system, ...partsOf(prompt).map((part) => part.text ?? '')].join('\n');
export const imagesIn = (prompt) => partsOf(prompt).filter(({ kind }) => kind === 'image').length;

export function onlyAppends(earlier, later): boolean {
  const bytesOf = ({ tools, system, messages }) =>
    JSON.stringify([tools, system, ...messages.flatMap(({ parts }) => parts)]);
  return bytesOf(later).startsWith(bytesOf(earlier).slice(0, -1));
}
