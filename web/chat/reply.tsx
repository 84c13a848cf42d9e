import { getToolName, isToolUIPart } from 'ai';
import { CUT_SHORT } from '../../client/cut-short.ts';
import { Spinner } from '../ui/loaded.tsx';
import { Problem } from '../ui/problem.tsx';
import { Markdown } from './markdown.tsx';
import { awaitsApproval, isUnfinished, type Message, type Part, type ReadOutput, textOf } from './message.ts';
import { ReadStep } from './read-step.tsx';
import { ReplyActions } from './reply-actions.tsx';
import { useScope } from './scope.ts';
import { Sources } from './sources.tsx';
import { ToolStep } from './tool-step.tsx';
import type { TurnsView } from './use-turns.ts';

export function Working({ isStopping }: { isStopping?: boolean }) {
  return (
    <p className="step">
      <Spinner /> {isStopping ? 'Stopping…' : 'Working…'}
    </p>
  );
}

/** Why a reply that has ended is no answer. */
function failureOf(message: Message): string | undefined {
  const { status, error, cutShort } = message.metadata ?? {};
  if (status === 'failed' || status === 'interrupted') return error?.message ?? 'This reply was interrupted.';
  const endsWithTool = message.parts.some((part) => isToolUIPart(part) && part.approval);
  const isEmpty = status === 'complete' && !cutShort && !endsWithTool && !textOf(message).trim();
  return isEmpty ? 'The model wrote no answer.' : undefined;
}

export function Reply({ message, turns }: { message: Message; turns: TurnsView }) {
  const { session } = useScope();
  const { id, parts, metadata } = message;
  const isLast = id === turns.messages.at(-1)?.id;
  const isRunning = isUnfinished(message);
  const isOpen = isLast && !turns.isBusy;
  const regenerate = () => session.turns.regenerate();
  const failure = failureOf(message);

  return (
    <article className="message reply" aria-label="Reply">
      {parts.map((part, index) => (
        <ReplyPart key={index} part={part} isRunning={isRunning} isOpen={isOpen} />
      ))}
      <Sources parts={parts} />
      {metadata?.status === 'stopped' && <p className="step">You stopped this reply.</p>}
      {metadata?.cutShort && <p className="step">{CUT_SHORT[metadata.cutShort]}</p>}
      {failure && <Problem onRetry={isOpen ? regenerate : undefined}>{failure}</Problem>}
      {isRunning && <Progress last={parts.at(-1)} turns={turns} onRetry={regenerate} />}
      {!isRunning && !(isLast && awaitsApproval(message)) && (
        <ReplyActions
          message={message}
          onRegenerate={isOpen ? regenerate : undefined}
          onRate={(value) => session.turns.rate(id, value)}
        />
      )}
    </article>
  );
}

function Progress({ last, turns, onRetry }: { last?: Part; turns: TurnsView; onRetry(): void }) {
  if (turns.isStopping) return <Working isStopping />;
  if (turns.hasLostReply) {
    return (
      <Problem onRetry={onRetry}>The connection was lost. If the server finishes this reply, it will appear.</Problem>
    );
  }
  const showsItself = last && 'state' in last && (last.state === 'streaming' || last.state === 'input-available');
  return !showsItself && <Working />;
}

function ReplyPart({ part, isRunning, isOpen }: { part: Part; isRunning: boolean; isOpen: boolean }) {
  if (part.type === 'text') return <Markdown text={part.text} />;
  if (part.type === 'data-file-error') {
    return (
      <Problem>
        <bdi>{part.data.filename}</bdi> could not be read. {part.data.message}
      </Problem>
    );
  }
  if (!isToolUIPart(part)) return null;
  if (getToolName(part) !== 'document_read') return <ToolStep part={part} isRunning={isRunning} canAnswer={isOpen} />;
  const neverEnded = part.state === 'output-error' || (!part.output && !isRunning);
  return !neverEnded && <ReadStep input={part.input} output={part.output as ReadOutput | undefined} />;
}
