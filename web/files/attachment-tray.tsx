import { X } from 'lucide-react';
import { useFileScope } from '../chat/scope.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { FileChip } from './file-chip.tsx';
import type { Attachment } from './use-attachments.ts';

export function AttachmentTray({ label, attachments }: { label: string; attachments: Attachment[] }) {
  const { uploads } = useFileScope().holder;
  return (
    <ul className="chips tray" aria-label={label} aria-live="polite">
      {attachments.map((attachment) => {
        const { key, filename, upload, status, transfer } = attachment;
        return (
          <FileChip key={key} filename={filename} upload={upload} status={status}>
            {transfer?.canRetry && (
              <button type="button" className="button" onClick={() => uploads.retry(transfer)}>
                Try again
              </button>
            )}
            <IconButton icon={X} label={`Remove ${filename}`} onClick={() => uploads.remove(attachment)} />
          </FileChip>
        );
      })}
    </ul>
  );
}
