import { Pencil } from 'lucide-react';
import { DialogButton, textIn } from './dialog-button.tsx';
import { NameField } from './fields.tsx';
import { IconButton } from './icon-button.tsx';

interface Props {
  what: string;
  name?: string;
  /** What an empty name means. Without this, a name is required. */
  ifEmpty?: string;
  onRename(name: string): Promise<unknown>;
}

export function RenameButton({ what, name, ifEmpty, onRename }: Props) {
  return (
    <DialogButton
      button={(open) => <IconButton icon={Pencil} label="Rename" onClick={open} />}
      heading={`Rename this ${what}`}
      action="Save"
      onSubmit={(fields) => onRename(textIn(fields, 'name'))}
    >
      <NameField defaultValue={name} required={!ifEmpty} />
      {ifEmpty && <small>{ifEmpty}</small>}
    </DialogButton>
  );
}
