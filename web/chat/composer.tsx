import './composer.css';
import { ArrowUp, Paperclip, Square } from 'lucide-react';
import { type SyntheticEvent, useEffect } from 'react';
import { AttachmentTray } from '../files/attachment-tray.tsx';
import { FilePicker } from '../files/file-picker.tsx';
import type { Attachments } from '../files/use-attachments.ts';
import { LibraryPicker } from '../libraries/library-picker.tsx';
import { changeDraft, useDraft } from '../session/drafts.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { ModelNotice } from '../ui/offline.tsx';
import { Problem } from '../ui/problem.tsx';
import { goOnTyping, MESSAGE_BOX_ID, MessageBox } from './message-box.tsx';
import { ModelPicker } from './model-picker.tsx';
import { useScope } from './scope.ts';
import type { TurnsView } from './use-turns.ts';

export function Composer({ turns, attachments }: { turns: TurnsView; attachments: Attachments }) {
  const { session, uploads } = useScope();
  const { id } = session.api;
  const text = useDraft(id, (draft) => draft.text ?? '');
  const canStop = turns.isBusy && !turns.isStopping;
  const canSend = !canStop && !attachments.isUploading && (text.trim() !== '' || attachments.sendable.length > 0);
  const problem = attachments.problem ?? turns.problem ?? (turns.isBusy ? turns.outage : undefined);
  useEffect(() => {
    // An edit that was left open has the focus already.
    if (!document.activeElement?.closest('.editor')) goOnTyping();
  }, []);

  function stop(): void {
    goOnTyping();
    session.turns.stop();
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!canSend) return;
    goOnTyping();
    attachments.removeFailed();
    session.turns.send(attachments.sendable);
  }

  return (
    <div className="composer">
      {problem && <Problem>{problem}</Problem>}
      <form className="field" onSubmit={submit}>
        <AttachmentTray label="Attached files" attachments={attachments.all} />
        <div className="composer-row">
          <FilePicker className="icon-button" label="Attach files" onFiles={attachments.add}>
            <Paperclip />
          </FilePicker>
          <MessageBox
            id={MESSAGE_BOX_ID}
            aria-label="Message"
            placeholder={uploads.size > 0 ? 'Ask about your files' : 'Ask a question'}
            value={text}
            onChange={({ target }) => changeDraft(id, { text: target.value })}
          />
          {/* The keys make these two elements, so that a double click on one does not press the other. */}
          {canStop ? (
            <IconButton key="stop" icon={Square} label="Stop" className="primary stop" onClick={stop} />
          ) : (
            <IconButton key="send" type="submit" icon={ArrowUp} label="Send" className="primary" disabled={!canSend} />
          )}
        </div>
      </form>
      <div className="under-composer">
        <ModelPicker id={id} current={turns.model} />
        <LibraryPicker id={id} current={turns.libraries} />
        <ModelNotice />
      </div>
    </div>
  );
}
