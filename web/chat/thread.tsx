import './thread.css';
import { ArrowDown } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAction } from '../ui/use-action.ts';
import { Reply, Working } from './reply.tsx';
import { useScope } from './scope.ts';
import type { TurnsView } from './use-turns.ts';
import { UserMessage } from './user-message.tsx';

const FAR_FROM_END_PX = 200;

/** The scroller is laid out in reverse: position 0 is its end, and it stays there by itself as a reply grows. */
export function Thread({ turns }: { turns: TurnsView }) {
  const { session } = useScope();
  const { messages, isBusy } = turns;
  const scroller = useRef<HTMLDivElement>(null);
  const [isAway, setAway] = useState(false);
  const older = useAction();
  const awaitsReply = isBusy && messages.at(-1)?.role === 'user';
  useEffect(() => {
    if (isBusy) scroller.current?.scrollTo({ top: 0 });
  }, [isBusy]);

  return (
    <div className="thread">
      <div
        ref={scroller}
        className="scroller"
        onScroll={({ currentTarget }) => setAway(currentTarget.scrollTop < -FAR_FROM_END_PX)}
      >
        <div className="messages" role="log" aria-label="Messages" aria-busy={isBusy}>
          {turns.nextCursor && (
            <button
              type="button"
              className="button"
              aria-disabled={older.isRunning}
              onClick={() => older.run(() => session.turns.loadOlder())}
            >
              Show earlier messages
            </button>
          )}
          {older.problem && <Problem>{older.problem}</Problem>}
          {messages.map((message) => {
            const Shown = message.role === 'user' ? UserMessage : Reply;
            return <Shown key={message.id} message={message} turns={turns} />;
          })}
          {awaitsReply && <Working isStopping={turns.isStopping} />}
        </div>
      </div>
      {isAway && (
        <IconButton
          icon={ArrowDown}
          label="Go to the latest message"
          className="to-end"
          onClick={() => scroller.current?.scrollTo({ top: 0 })}
        />
      )}
    </div>
  );
}
