import { type SyntheticEvent, useState } from 'react';
import { MessageBox } from './message-box.tsx';

interface Props {
  initial: string;
  isBusy: boolean;
  onSend(text: string): void;
  onCancel(): void;
}

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

export function MessageEditor({ initial, isBusy, onSend, onCancel }: Props) {
  const [text, setText] = useState(initial);
  const canSend = !isBusy && text.trim() !== '';

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (canSend) onSend(text.trim());
  }

  return (
    <form className="editor field" onSubmit={submit}>
      <MessageBox
        ref={focusAtEnd}
        aria-label="Edit your message"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key }) => key === 'Escape' && onCancel()}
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
