import './panel.css';
import { X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { goOnTyping } from '../chat/message-box.tsx';
import { type FileScope, type PanelSubject, useFileScope } from '../chat/scope.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { useFocusFallback } from '../ui/use-focus-fallback.ts';
import { ContextView } from './context-view.tsx';
import { FileList } from './file-list.tsx';
import { FileView } from './file-view.tsx';
import { PageView } from './page-view.tsx';

interface Props {
  subject: PanelSubject;
  /** Changes when a turn starts or ends. */
  revision?: string;
  onClose(): void;
}

const DELETED = <p className="placeholder">This file has been deleted.</p>;

function viewOf({ subject, revision }: Props, uploads: FileScope['uploads']): [title: string, body: ReactNode] {
  if (subject.kind === 'context') return ['What the model sees', <ContextView key="context" revision={revision} />];
  if (subject.kind === 'files') return ['Files', <FileList key="files" />];
  const upload = uploads.get(subject.uploadId);
  if (!upload) return ['Deleted file', DELETED];
  if (subject.kind === 'file') return [upload.filename, <FileView key={upload.uploadId} upload={upload} />];
  return [
    upload.filename,
    <PageView key={upload.uploadId} upload={upload} page={subject.page} claim={subject.claim} />,
  ];
}

/** The focus stays where it is if the user had already left the panel. */
function giveFocusBack(opener: HTMLElement | null): void {
  if (document.activeElement !== document.body) return;
  if (opener?.isConnected) opener.focus();
  else goOnTyping();
}

/** Beside the chat, or over it on a narrow screen. It takes the focus, and gives it back when it closes. */
export function Panel(props: Props) {
  const { subject, onClose } = props;
  const panel = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);
  const [title, body] = viewOf(props, useFileScope().uploads);

  useEffect(() => {
    const focused = document.activeElement;
    if (panel.current?.contains(focused)) return;
    if (focused instanceof HTMLElement && focused !== document.body) opener.current = focused;
    panel.current?.focus();
  }, [subject]);
  useFocusFallback(panel, () => panel.current?.focus());
  useEffect(() => () => giveFocusBack(opener.current), []);

  const closeOnEscape = useEffectEvent(({ key, isComposing }: KeyboardEvent) => {
    const isForMenu = document.querySelector(':popover-open');
    if (key === 'Escape' && !isComposing && !isForMenu) onClose();
  });
  useEffect(() => {
    addEventListener('keydown', closeOnEscape);
    return () => removeEventListener('keydown', closeOnEscape);
  }, []);

  return (
    <aside ref={panel} className="panel" aria-label={title} tabIndex={-1}>
      <header className="bar">
        <h2 className="truncated" title={title}>
          <bdi>{title}</bdi>
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {body}
    </aside>
  );
}
