import type { QueryEmbedder } from '../billing/embeddings.ts';
import type { IncomingMessage } from '../conversation/incoming.ts';
import type { Approval, ToolResult, ToolUse, Turn } from '../conversation/turn.ts';
import type { Model } from '../model/model.ts';
import type { Services } from '../services.ts';
import type { ConversationStore } from '../store/store.ts';
import type { Uploads } from '../store/uploads.ts';
import type { Caller } from '../tools/tool.ts';
import type { Lease } from './lease.ts';
import type { OpenLibrary } from './libraries.ts';

interface Request {
  caller: Caller;
  language?: string;
  /** One of the listed models. It stays in force for the conversation. */
  modelId?: string;
  /** The conversation's libraries from this turn on. */
  libraryIds?: string[];
  /** The user's message that the client takes for the last, or null for none. Undefined where it does not say. */
  lastMessageId?: string | null;
}

export interface MessageRequest extends Request {
  message: IncomingMessage & { id: string };
  /** Imported if the conversation has no turns, and otherwise never looked at. */
  earlier(): IncomingMessage[];
  /** The client asks for an edit or a new reply. Without that, a message that has been sent before is only a retry. */
  replaces: boolean;
}

/** The user's answers to the last reply's requests for approval. */
export interface ApprovalRequest extends Request {
  approvals: Approval[];
}

export type TurnRequest = MessageRequest | ApprovalRequest;

/** What all the steps of a turn work with. None of it changes while the turn runs. */
export interface TurnContext {
  services: Services;
  conversation: ConversationStore;
  lease: Lease;
  model: Model;
  queries: QueryEmbedder;
  /** Opens those of the conversation's libraries that the user may read at this moment. */
  libraries?(): Promise<OpenLibrary[]>;
  /** The sender's, which tells how an inline file that is not Unicode was encoded. */
  language?: string;
}

/** What a client is told while the model works. */
export interface TurnObserver {
  stepStarted(): void;
  text(delta: string): void;
  toolCalled(use: ToolUse): void;
  toolAnswered(result: ToolResult): void;
  /** Called once the turn is committed and its lease released. */
  ended(turn: Readonly<Turn>, uploads: Uploads): void;
}

/** A turn whose message is stored, and whose reply can now be streamed. */
export interface OpenTurn {
  readonly turn: Readonly<Turn>;
  /** Runs the turn to its end, and then what follows a reply. It never throws. */
  run(observer: TurnObserver): Promise<void>;
}
