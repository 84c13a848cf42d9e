// From a checkpoint to the request that it stands for. Nothing is decided here, so inside a turn a layout only appends.
import { type Checkpoint, fileKey, filesByKey, type ShownFile } from '../conversation/checkpoint.ts';
import {
  type Attachment,
  type Block,
  type Frozen,
  type Message,
  type PagePicture,
  type ToolResult,
  type ToolUse,
  toolCallsOf,
} from '../conversation/turn.ts';
import { notableEncoding } from '../documents/types.ts';
import { isLibraryFile } from '../store/keys.ts';
import { isIntact, type ReadyUpload } from '../store/uploads.ts';
import { pdfLoad, pictureLoad, textLoad, totalLoad } from '../text/room.ts';
import { noLongerShown } from '../tools/document-read.ts';
import { catalogueText } from './catalogue.ts';
import { liveImages } from './images.ts';
import { parsePlaceholder } from './placeholder.ts';
import type { Plan, PlannedBlock, PlannedMessage, PromptInputs, PromptTurn, SizedParts } from './types.ts';
import * as say from './wording.ts';

/** What the blocks of one turn are laid out with. */
interface TurnLayout {
  turn: number;
  checkpoint: Checkpoint;
  inputs: PromptInputs;
  files: ReadonlyMap<string, ShownFile>;
  liveImages: ReadonlySet<Block>;
  /** Each tool call with its result, under both of their blocks. */
  calls: ReadonlyMap<Block, { use: ToolUse; result: ToolResult }>;
}

export function layout(checkpoint: Checkpoint, inputs: PromptInputs): Plan {
  const { past, running, profile } = inputs;
  const live = new Set(liveImages(checkpoint, inputs).map((image) => image.block));
  const files = filesByKey(checkpoint.files);
  const turns = [...past.filter(({ number }) => number >= checkpoint.keepFrom), running];
  const messages = turns.flatMap((turn, index) => {
    const calls = new Map(
      toolCallsOf(turn.messages).flatMap((call) => [call.use, call.result].map((block) => [block, call] as const)),
    );
    return layOutTurn(turn, turns[index - 1], {
      turn: turn.number,
      checkpoint,
      inputs,
      files,
      liveImages: live,
      calls,
    });
  });
  messages[0]?.blocks.unshift(...compactedBlocks(checkpoint, inputs));
  const catalogue = catalogueText(checkpoint, inputs);
  if (catalogue) messages[0]?.blocks.unshift({ kind: 'catalogue', ...text(catalogue, inputs) });

  const { system, tools } = systemAndTools(checkpoint, inputs);
  const systemLoad = textLoad(system + tools.map((spec) => JSON.stringify(spec)).join(), profile);
  const load = totalLoad([systemLoad, ...messages.flatMap(({ blocks }) => blocks.map((block) => block.load))]);
  return { checkpoint, system, tools, systemLoad, messages, load };
}

/** A plain chat pays for neither the tools nor the lines on documents. */
export function systemAndTools(
  { hasDocuments }: Checkpoint,
  { settings, tools }: PromptInputs,
): Pick<Plan, 'system' | 'tools'> {
  if (!hasDocuments) return { system: settings.SYSTEM_PROMPT, tools: [] };
  return { system: say.systemPrompt(settings), tools: tools.map(({ spec }) => spec) };
}

const DAY_MS = 86_400_000;
const dayOf = (turn?: PromptTurn) => turn && Math.floor(turn.startedAt / DAY_MS);

function layOutTurn(turn: PromptTurn, previous: PromptTurn | undefined, place: TurnLayout): PlannedMessage[] {
  const { inputs } = place;
  const textBlock = (words: string): PlannedBlock => ({ kind: 'text', ...text(words, inputs) });
  // Providers refuse an empty message, and roles that do not alternate.
  const unanswered: Message[] =
    turn !== inputs.running && turn.messages.at(-1)?.role === 'user' ? [{ role: 'assistant', blocks: [] }] : [];
  return [...turn.messages, ...unanswered].map(({ role, blocks }, index) => {
    const planned = blocks.map((block) => layOutBlock(block, place)).filter(({ parts }) => parts.length > 0);
    if (planned.length === 0) planned.push(textBlock(role === 'user' ? say.EMPTY_MESSAGE : say.NO_REPLY));
    // In the system prompt, the date would empty every conversation's cache at midnight.
    if (index === 0 && dayOf(turn) !== dayOf(previous)) planned.push(textBlock(say.date(turn.startedAt)));
    return { role, turn: turn.number, blocks: planned };
  });
}

function layOutBlock(block: Block, place: TurnLayout): PlannedBlock {
  const { turn, checkpoint, inputs } = place;
  switch (block.kind) {
    case 'excerpts':
      return turn < checkpoint.shrunkBefore
        ? { kind: 'excerpts', form: 'shrunk', ...text(noLongerShown('search hits', block.pages), inputs) }
        : { kind: 'excerpts', form: 'whole', ...frozenText(block.frozen, inputs) };
    // Outside a tool's result, a page's picture belongs to the excerpts before it, and leaves with them.
    case 'readPicture':
      return {
        kind: 'excerpts',
        form: 'whole',
        ...(turn < checkpoint.shrunkBefore ? joined() : contentOf(block, place)),
      };
    case 'toolUse': {
      const { kind, id, name, input, providerData } = block;
      if (isShownAsText(block, place)) {
        // A read goes unnamed, since the prompt must not mention a tool that has been switched off.
        const words = place.calls.get(block)?.result.read ? say.readAsText(input) : say.toolCallAsText(name, input);
        return { kind: 'tool_call', ...text(words, inputs) };
      }
      const load = textLoad(JSON.stringify({ id, name, input }), inputs.profile);
      return { kind: 'tool_call', parts: [{ kind, id, name, input, providerData }], load };
    }
    case 'toolResult':
      return layOutResult(block, place);
    case 'reasoning':
      return {
        kind: 'reasoning',
        parts: turn === inputs.running.number ? [block] : [],
        load: textLoad(block.text, inputs.profile),
      };
    case 'text':
      return { kind: 'text', form: parsePlaceholder(block.text) && 'placeholder', ...contentOf(block, place) };
    case 'attachment':
      return attachmentIn(block, place);
    default:
      return { kind: 'tool_result', ...contentOf(block, place) };
  }
}

/** Bedrock refuses tool blocks in a request that offers no tool. */
const isShownAsText = ({ asText }: ToolUse | ToolResult, { checkpoint, inputs }: TurnLayout): boolean =>
  asText || !checkpoint.hasDocuments || inputs.tools.length === 0;

function layOutResult(result: ToolResult, place: TurnLayout): PlannedBlock {
  const { turn, checkpoint, inputs } = place;
  const { kind, id, status, blocks } = result;
  const name = place.calls.get(result)?.use.name ?? '';
  const isOld = result.shrunk || turn < checkpoint.shrunkBefore;
  const marker = isOld ? inputs.tools.find(({ spec }) => spec.name === name)?.shrink(result) : undefined;
  const shown: Block[] = marker
    ? [{ kind: 'text', text: marker }, ...blocks.filter((block) => block.kind === 'attachment')]
    : blocks;
  const content = joined(...shown.map((block) => contentOf(block, place)));
  const labels = { kind: 'tool_result', form: marker ? 'shrunk' : 'whole' } as const;
  if (isShownAsText(result, place)) return { ...labels, ...content };
  const { parts, load } = content.parts.length > 0 ? content : text(say.EMPTY_MESSAGE, inputs);
  return {
    ...labels,
    parts: [{ kind, id, name, status, parts }],
    load: totalLoad([load, textLoad(id, inputs.profile)]),
  };
}

/** A block of the kinds that may also stand inside a tool's result. */
function contentOf(block: Block, place: TurnLayout): SizedParts {
  const { turn, checkpoint, inputs } = place;
  if (block.kind === 'text') return text(block.text, inputs);
  if (block.kind === 'attachment') return attachmentIn(block, place);
  if (!('frozen' in block)) return joined();
  if (block.kind === 'readPicture' && isIntact(block.frozen, inputs.uploads)) {
    const { uploadId, page } = block;
    return place.liveImages.has(block)
      ? picture(uploadId, block, inputs)
      : text(say.pictureLeftOut(uploadId, page), inputs);
  }
  if (block.kind === 'readPdf' && isIntact(block.frozen, inputs.uploads)) {
    const { frozen, uploadId, pages, textTokens, name } = block;
    const fallback = say.pdfLeftOut(uploadId, pages);
    if (turn <= (checkpoint.textOnlyThrough ?? 0)) return text(fallback, inputs);
    const load = pdfLoad({ pages: pages.length, textTokens, bytes: frozen.bytes }, inputs.profile);
    return { parts: [{ kind: 'stored', as: 'pdf', name, source: { frozen }, fallback }], load };
  }
  return frozenText(block.frozen, inputs);
}

function attachmentIn(file: Attachment, { turn, files, inputs, liveImages }: TurnLayout): AttachmentBlock {
  const shown = files.get(fileKey(turn, file.uploadId)) ?? { form: 'handle' };
  return layOutAttachment(file, shown, inputs, liveImages.has(file));
}

type AttachmentBlock = Omit<PlannedBlock, 'parts'> & SizedParts;

export type FileChoice = Omit<ShownFile, 'turn' | 'uploadId' | 'tokens'>;

/** An attachment in the form that was decided for it. Whatever the form, its name and id stand beside it. */
export function layOutAttachment(
  file: Attachment,
  shown: FileChoice,
  inputs: PromptInputs,
  isLive = false,
): AttachmentBlock {
  const { uploadId } = file;
  const { profile, settings } = inputs;
  const upload = inputs.uploads.get(uploadId);
  const block = (form: PlannedBlock['form'], ...content: (string | SizedParts)[]): AttachmentBlock => ({
    kind: 'attachment',
    form,
    uploadId,
    ...joined(...content.map((piece) => (typeof piece === 'string' ? text(piece, inputs) : piece))),
  });

  if (upload?.status === 'deleted') return block('removed', say.removed(uploadId));
  if (shown.form === 'failed') {
    const failure = file.failure ?? (upload?.status === 'failed' ? upload.error : undefined);
    return block('failed', say.failed(file, failure?.message ?? 'It is no longer stored.'));
  }
  if (shown.form === 'pending') return block('pending', say.pending(file));
  if (shown.form === 'repeat') return block('repeat', say.repeated(file));
  if (upload?.status !== 'ready') return block('placeholder', say.placeholder(file));

  const { format, size, pages, unit } = upload;
  const fallback = say.placeholder({ ...file, format, size });
  const handle = say.handle(file, {
    format,
    ...(!upload.picture && { pages, unit }),
    encoding: notableEncoding(upload.encoding),
  });
  const howToRead = settings.DOCUMENT_READ_ENABLED ? say.howToRead(uploadId) : '';
  switch (shown.form) {
    case 'text': {
      const pictures = (shown.pictures ?? []).flatMap((each) => [
        say.pictureOf(each.page),
        picture(uploadId, each, inputs),
      ]);
      return block('text', handle, allPages(upload, shown, inputs, fallback), ...pictures);
    }
    case 'image': {
      const leftOut = say.imageLeftOut(file, settings.DOCUMENT_READ_ENABLED && profile.sees);
      if (!isLive || !upload.picture) return block('stripped', leftOut);
      const source = { upload, part: 'picture' } as const;
      const image = { kind: 'stored', as: 'image', format: upload.picture.format, source, fallback: leftOut } as const;
      return block('image', handle, { parts: [image], load: pictureLoad(upload.picture, profile) });
    }
    case 'handle':
      return block('handle', handle, howToRead);
    default: {
      if (!shown.digest) return block('placeholder', fallback, howToRead);
      const digest = frozenText(shown.digest, inputs, upload.digest?.text ?? fallback);
      return block('digest', file.origin === 'paste' ? say.PASTED_IN_FULL : '', digest, howToRead);
    }
  }
}

/** What stands for the compacted turns. Code writes the list of their files, so no summary can lose a handle. */
function compactedBlocks({ compaction, files, keepFrom }: Checkpoint, inputs: PromptInputs): PlannedBlock[] {
  if (!compaction) return [];
  const { summary, notes, pagesRead } = compaction;
  const compactedFiles = files
    .filter(({ turn }) => turn < keepFrom)
    .map((shown) => {
      const { uploadId } = shown;
      const upload = inputs.uploads.get(uploadId);
      const name = upload && upload.status !== 'deleted' ? upload.filename : uploadId;
      return layOutAttachment({ kind: 'attachment', uploadId, name }, shown, inputs);
    });
  return [
    { kind: 'recovery_note', ...text(say.recoveryNote(pagesRead, inputs.settings.DOCUMENT_READ_ENABLED), inputs) },
    ...compactedFiles,
    ...(notes ? [{ kind: 'notes' as const, ...frozenText(notes, inputs) }] : []),
    ...(summary ? [{ kind: 'summary' as const, ...frozenText(summary, inputs) }] : []),
  ];
}

const text = (words: string, { profile }: PromptInputs): SizedParts => ({
  parts: words.trim() ? [{ kind: 'text', text: words }] : [],
  load: textLoad(words, profile),
});

function frozenText(frozen: Frozen, inputs: PromptInputs, fallback = say.LOST_TEXT): SizedParts {
  if (!isIntact(frozen, inputs.uploads)) {
    const isOutOfReach = frozen.sources.some((uploadId) => isLibraryFile(uploadId) && !inputs.uploads.has(uploadId));
    return text(isOutOfReach ? say.OUT_OF_REACH_TEXT : say.REMOVED_TEXT, inputs);
  }
  return {
    parts: [{ kind: 'stored', as: 'text', source: { frozen }, fallback }],
    load: textLoad(frozen, inputs.profile),
  };
}

function allPages(upload: ReadyUpload, { pages }: FileChoice, { profile }: PromptInputs, fallback: string): SizedParts {
  const source = { upload: { ...upload, revision: pages?.revision ?? upload.revision }, part: 'pages' } as const;
  return { parts: [{ kind: 'stored', as: 'text', source, fallback }], load: textLoad(pages ?? upload.text, profile) };
}

function picture(
  uploadId: string,
  { frozen, page, picture: facts }: PagePicture,
  { profile }: PromptInputs,
): SizedParts {
  const fallback = say.pictureLeftOut(uploadId, page);
  return {
    parts: [{ kind: 'stored', as: 'image', format: facts.format, source: { frozen }, fallback }],
    load: pictureLoad(facts, profile),
  };
}

const joined = (...pieces: SizedParts[]): SizedParts => ({
  parts: pieces.flatMap((piece) => piece.parts),
  load: totalLoad(pieces.map((piece) => piece.load)),
});
