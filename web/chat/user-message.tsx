import { Pencil } from 'lucide-react';
import { useRef, useState } from 'react';
import { FileChip } from '../files/file-chip.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { CopyButton } from './copy-button.tsx';
import { filesOf, type Message, textOf } from './message.ts';
import { MessageEditor } from './message-editor.tsx';
import { useScope } from './scope.ts';
import type { Turns } from './use-turns.ts';

export function UserMessage({ message, turns }: { message: Message; turns: Turns }) {
  const { uploads } = useScope();
  const article = useRef<HTMLElement>(null);
  const [draft, setDraft] = useState<string>();
  const [text, files] = [textOf(message), filesOf(message)];

  function closeEditor(): void {
    setDraft(undefined);
    article.current?.focus({ preventScroll: true });
  }

  async function send(edited: string): Promise<void> {
    closeEditor();
    if (!(await turns.send(edited, files, message.id))) setDraft(edited);
  }

  return (
    <article ref={article} className="message from-user" aria-label="You" tabIndex={-1}>
      {files.length > 0 && (
        <ul className="chips">
          {files.map(({ uploadId, filename }) => (
            <FileChip key={uploadId} filename={filename} upload={uploads.get(uploadId)} />
          ))}
        </ul>
      )}
      {draft === undefined ? (
        <div className="said">
          <div className="actions">
            {text && <CopyButton text={text} />}
            <IconButton icon={Pencil} label="Edit" disabled={turns.isBusy} onClick={() => setDraft(text)} />
          </div>
          {text && (
            <p className="bubble" dir="auto">
              {text}
            </p>
          )}
        </div>
      ) : (
        <MessageEditor initial={draft} isBusy={turns.isBusy} onSend={send} onCancel={closeEditor} />
      )}
    </article>
  );
}
