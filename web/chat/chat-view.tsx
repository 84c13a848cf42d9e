import './chat.css';
import { Layers, Paperclip } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { Conversation } from '../../client/index.ts';
import { DropZone } from '../files/drop-zone.tsx';
import { useAttachments } from '../files/use-attachments.ts';
import { useUploads } from '../files/use-uploads.ts';
import { Panel } from '../panel/panel.tsx';
import { PanelButton } from '../panel/panel-button.tsx';
import { TopBar } from '../ui/top-bar.tsx';
import { Composer } from './composer.tsx';
import type { StoredConversation } from './history.ts';
import { type PanelSubject, ScopeContext } from './scope.ts';
import { Thread } from './thread.tsx';
import { useTurns } from './use-turns.ts';
import { Welcome } from './welcome.tsx';

interface Props {
  api: Conversation;
  stored: StoredConversation;
  title?: string;
  /** The server has something new of this conversation. */
  onStored(): void;
}

export function ChatView({ api, stored, title, onStored }: Props) {
  const [subject, show] = useState<PanelSubject>();
  const turns = useTurns(api, stored);
  const { messages } = turns;
  const replyId = messages.findLast(({ role }) => role === 'assistant')?.id;
  const files = useUploads(api, stored.uploads, replyId);
  const attachments = useAttachments(api, stored, files);
  const { uploads, deleteUpload } = files;
  const scope = useMemo(() => ({ api, uploads, deleteUpload, show }), [api, uploads, deleteUpload]);

  const hasFiles = uploads.size > 0;
  const announce = useEffectEvent(onStored);
  useEffect(() => {
    if (replyId || hasFiles) announce();
  }, [replyId, hasFiles]);

  const toggle = (kind: 'files' | 'context') => ({
    isOpen: subject?.kind === kind,
    onClick: () => show(subject?.kind === kind ? undefined : { kind }),
  });

  return (
    <ScopeContext value={scope}>
      <main className="chat">
        <TopBar title={title ?? (stored.messages.length > 0 ? 'Untitled' : 'New conversation')}>
          {hasFiles && <PanelButton icon={Paperclip} label="Files" count={uploads.size} {...toggle('files')} />}
          {replyId && <PanelButton icon={Layers} label="What the model sees" {...toggle('context')} />}
        </TopBar>
        {messages.length > 0 ? <Thread turns={turns} /> : <Welcome onFiles={attachments.add} />}
        <Composer turns={turns} attachments={attachments} />
      </main>
      {subject && (
        <Panel subject={subject} revision={turns.isBusy ? 'busy' : replyId} onClose={() => show(undefined)} />
      )}
      <DropZone onFiles={attachments.add} />
    </ScopeContext>
  );
}
