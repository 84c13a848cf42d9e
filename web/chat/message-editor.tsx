import type { KeyboardEvent, SyntheticEvent } from 'react';
import { MessageBox } from './message-box.tsx';

interface Props {
  text: string;
  isBusy: boolean;
  onChange(text: string): void;
  onSend(): void;
  onCancel(): void;
}

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

export function MessageEditor({ text, isBusy, onChange, onSend, onCancel }: Props) {
  const canSend = !isBusy && text.trim() !== '';

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (canSend) onSend();
  }

  function cancelOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    // An open panel stays open.
    event.stopPropagation();
    onCancel();
  }

  return (
    <form className="editor field" onSubmit={submit} onKeyDown={cancelOnEscape}>
      <MessageBox
        ref={focusAtEnd}
        aria-label="Edit your message"
        value={text}
        onChange={({ target }) => onChange(target.value)}
      />
      <div className="buttons">
        <small>Sending replaces all that follows.</small>
        <button type="button" className="button" onClick={onCancel}>
          Cancel
        </button>
        <button type="submit" className="button primary" disabled={!canSend}>
          Send
        </button>
      </div>
    </form>
  );
}
