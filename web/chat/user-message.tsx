import { Pencil } from 'lucide-react';
import { useRef } from 'react';
import { FileChip } from '../files/file-chip.tsx';
import { WAITING } from '../files/status.ts';
import { changeEdit, useDraft } from '../session/drafts.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { CopyButton } from './copy-button.tsx';
import { filesOf, type Message, textOf } from './message.ts';
import { MessageEditor } from './message-editor.tsx';
import { useScope } from './scope.ts';
import type { TurnsView } from './use-turns.ts';

export function UserMessage({ message, turns }: { message: Message; turns: TurnsView }) {
  const { session, uploads } = useScope();
  const { id } = session.api;
  const article = useRef<HTMLElement>(null);
  const edited = useDraft(id, ({ edits }) => edits?.[message.id]);
  const [text, files] = [textOf(message), filesOf(message)];
  const isSending = turns.isSending && message === turns.messages.at(-1);

  function cancel(): void {
    changeEdit(id, message.id);
    article.current?.focus({ preventScroll: true });
  }

  return (
    <article ref={article} className="message from-user" aria-label="You" tabIndex={-1}>
      {files.length > 0 && (
        <ul className="chips">
          {files.map(({ uploadId, filename }) => (
            <FileChip
              key={uploadId}
              filename={filename}
              upload={uploads.get(uploadId)}
              // A file can be sent before the list has it.
              status={isSending && !uploads.has(uploadId) ? WAITING : undefined}
            />
          ))}
        </ul>
      )}
      {edited === undefined || turns.sendingEdit === message.id ? (
        <div className="said">
          <div className="actions">
            {text && <CopyButton text={text} />}
            <IconButton
              icon={Pencil}
              label="Edit"
              disabled={turns.isBusy}
              onClick={() => changeEdit(id, message.id, text)}
            />
          </div>
          {text && (
            <p className="bubble" dir="auto">
              {text}
            </p>
          )}
        </div>
      ) : (
        <MessageEditor
          text={edited}
          isBusy={turns.isBusy}
          onChange={(next) => changeEdit(id, message.id, next)}
          onSend={() => session.turns.sendEdit(message.id, files)}
          onCancel={cancel}
        />
      )}
    </article>
  );
}
