import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { IconButton } from './icon-button.tsx';
import { Problem } from './problem.tsx';
import { useAction } from './use-action.ts';

interface Props {
  name: string;
  /** What goes, and what stays. */
  children: ReactNode;
  tabIndex?: number;
  onDelete(): Promise<unknown>;
}

/** Asks first, since nothing that is deleted can be brought back. */
export function DeleteButton(props: Props) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <IconButton
        icon={Trash2}
        label={`Delete ${props.name}`}
        tabIndex={props.tabIndex}
        onClick={() => setAsking(true)}
      />
      {isAsking && <Confirmation {...props} onClose={() => setAsking(false)} />}
    </>
  );
}

function Confirmation({ name, children, onDelete, onClose }: Props & { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const { run, isRunning, problem } = useAction();
  const close = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    // Its keys are its own: Escape must not close the panel too, nor an arrow move in the list around it.
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose} onKeyDown={(event) => event.stopPropagation()}>
      <h2 id={heading}>
        Delete “<bdi>{name}</bdi>”?
      </h2>
      <p className="muted">{children}</p>
      {problem && <Problem>{problem}</Problem>}
      <div className="buttons">
        <button type="button" className="button" onClick={close}>
          Cancel
        </button>
        <button
          type="button"
          className="button danger"
          aria-disabled={isRunning}
          onClick={() => run(() => onDelete().then(close))}
        >
          Delete
        </button>
      </div>
    </dialog>
  );
}
