import { RefreshCw, ThumbsDown, ThumbsUp } from 'lucide-react';
import type { MouseEvent } from 'react';
import { spellOutCitations } from '../../shared/text/citations.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Problem } from '../ui/problem.tsx';
import { useAction } from '../ui/use-action.ts';
import { CopyButton } from './copy-button.tsx';
import { type Message, textOf } from './message.ts';
import { useScope } from './scope.ts';

interface Props {
  message: Message;
  onRegenerate?: () => void;
  /** Without a value, the rating is taken back. */
  onRate(value?: 1 | -1): Promise<void>;
}

export function ReplyActions({ message, onRegenerate, onRate }: Props) {
  const { uploads } = useScope();
  const { run, problem } = useAction();
  const text = textOf(message);
  function rating(value: 1 | -1) {
    const isPressed = message.metadata?.feedback === value;
    // The second click of a double click would take back what the first has given.
    const onClick = ({ detail }: MouseEvent) => detail < 2 && run(() => onRate(isPressed ? undefined : value));
    return { 'aria-pressed': isPressed, onClick };
  }
  return (
    <>
      <div className="actions">
        {text && <CopyButton text={spellOutCitations(text, (id) => uploads.get(id)?.filename)} />}
        <IconButton icon={ThumbsUp} label="Good answer" {...rating(1)} />
        <IconButton icon={ThumbsDown} label="Bad answer" {...rating(-1)} />
        {onRegenerate && <IconButton icon={RefreshCw} label="Regenerate" onClick={onRegenerate} />}
      </div>
      {problem && <Problem>{problem}</Problem>}
    </>
  );
}
