import './chat.css';
import { Layers, Paperclip } from 'lucide-react';
import { useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { DropZone } from '../files/drop-zone.tsx';
import { useAttachments } from '../files/use-attachments.ts';
import { useLibraryFiles } from '../libraries/use-libraries.ts';
import { Panel } from '../panel/panel.tsx';
import { PanelButton } from '../panel/panel-button.tsx';
import { usePanel } from '../panel/use-panel.ts';
import type { Session } from '../session/session.ts';
import { RenameButton } from '../ui/rename-button.tsx';
import { TopBar } from '../ui/top-bar.tsx';
import { useFocusFallback } from '../ui/use-focus-fallback.ts';
import { Composer } from './composer.tsx';
import { focusMessageBox, hasKeyboard } from './message-box.tsx';
import { ScopeContext } from './scope.ts';
import { Thread } from './thread.tsx';
import { useTurns } from './use-turns.ts';
import { Welcome } from './welcome.tsx';

interface Props {
  session: Session;
  title?: string;
  onRenamed(): Promise<unknown>;
}

export function ChatView({ session, title: listedTitle, onRenamed }: Props) {
  const { subject, show, close } = usePanel();
  const turns = useTurns(session);
  const { messages } = turns;
  const replyId = messages.findLast(({ role }) => role === 'assistant')?.id;
  const attachments = useAttachments(session.uploads, messages);
  const uploads = useStore(session.uploads.state, ({ byId }) => byId);
  const revision = turns.isBusy ? 'busy' : replyId;
  const { data: libraryFiles, mutate: refreshLibraryFiles } = useLibraryFiles(turns, revision);
  const scope = useMemo(() => {
    const refresh = async () => void (await Promise.all([session.refresh(), refreshLibraryFiles()]));
    return { session, holder: { ...session, refresh }, uploads: new Map([...uploads, ...(libraryFiles ?? [])]), show };
  }, [session, uploads, libraryFiles, refreshLibraryFiles, show]);
  const title = listedTitle ?? turns.title;
  const rename = (name: string) => session.turns.rename(name || undefined).then(onRenamed);

  const main = useRef<HTMLElement>(null);
  useFocusFallback(main, () => (hasKeyboard() ? focusMessageBox() : main.current?.focus()));

  const toggle = (kind: 'files' | 'context') => ({
    isOpen: subject?.kind === kind,
    onClick: () => (subject?.kind === kind ? close() : show({ kind })),
  });

  return (
    <ScopeContext value={scope}>
      <main ref={main} className="chat" tabIndex={-1}>
        <TopBar title={title ?? (replyId ? 'Untitled' : 'New conversation')}>
          {(replyId || uploads.size > 0) && (
            <RenameButton
              what="conversation"
              name={title}
              ifEmpty="Left empty, it is named after its first message."
              onRename={rename}
            />
          )}
          {uploads.size > 0 && <PanelButton icon={Paperclip} label="Files" count={uploads.size} {...toggle('files')} />}
          {replyId && <PanelButton icon={Layers} label="What the model sees" {...toggle('context')} />}
        </TopBar>
        {messages.length > 0 ? <Thread turns={turns} /> : <Welcome onFiles={attachments.add} />}
        <Composer turns={turns} attachments={attachments} />
      </main>
      {subject && <Panel subject={subject} revision={revision} onClose={close} />}
      <DropZone label="Drop to attach" onFiles={attachments.add} />
    </ScopeContext>
  );
}
