import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { DialogButton } from './dialog-button.tsx';
import { IconButton } from './icon-button.tsx';

interface Props {
  name: string;
  /** What goes, and what stays. */
  children: ReactNode;
  tabIndex?: number;
  onDelete(): Promise<unknown>;
}

/** Asks first, since nothing that is deleted can be brought back. */
export function DeleteButton({ name, children, tabIndex, onDelete }: Props) {
  return (
    <DialogButton
      button={(open) => <IconButton icon={Trash2} label={`Delete ${name}`} tabIndex={tabIndex} onClick={open} />}
      heading={
        <>
          Delete “<bdi>{name}</bdi>”?
        </>
      }
      action="Delete"
      isDanger
      onSubmit={onDelete}
    >
      <p className="muted">{children}</p>
    </DialogButton>
  );
}
