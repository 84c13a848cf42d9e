import { type ReactNode, type SyntheticEvent, useEffect, useId, useRef, useState } from 'react';
import { Problem } from './problem.tsx';
import { useAction } from './use-action.ts';

interface DialogProps {
  heading: ReactNode;
  /** The label of the button that submits it. */
  action: string;
  isDanger?: boolean;
  children: ReactNode;
  /** The dialog closes when this succeeds, and otherwise says why it did not. */
  onSubmit(fields: FormData): Promise<unknown>;
}

export const textIn = (fields: FormData, name: string) => String(fields.get(name) ?? '').trim();

/** A button that opens a form in a dialog. The fields are made anew each time. */
export function DialogButton({ button, ...dialog }: DialogProps & { button(open: () => void): ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {button(() => setOpen(true))}
      {isOpen && <Dialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog({ heading, action, isDanger, children, onSubmit, onClose }: DialogProps & { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const headingId = useId();
  const { run, isRunning, problem } = useAction();
  const close = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const fields = new FormData(event.currentTarget);
    run(() => onSubmit(fields).then(close));
  }

  return (
    // Its keys are its own: Escape must not close the panel too, nor an arrow move in the list around it.
    <dialog ref={dialog} aria-labelledby={headingId} onClose={onClose} onKeyDown={(event) => event.stopPropagation()}>
      <form onSubmit={submit}>
        <h2 id={headingId}>{heading}</h2>
        {children}
        {problem && <Problem>{problem}</Problem>}
        <div className="buttons">
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" className={`button ${isDanger ? 'danger' : 'primary'}`} aria-disabled={isRunning}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}
