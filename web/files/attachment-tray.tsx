import { X } from 'lucide-react';
import { useScope } from '../chat/scope.ts';
import { formatShare } from '../format.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { FileChip } from './file-chip.tsx';
import type { FileStatus } from './status.ts';
import type { Attachment, Attachments } from './use-attachments.ts';

function transferStatus({ problem, transfer }: Attachment): FileStatus | undefined {
  if (problem) return { state: 'failed', text: problem };
  return transfer && { state: 'working', text: `Uploading… ${formatShare(transfer.share)}`, share: transfer.share };
}

export function AttachmentTray({ attachments }: { attachments: Attachments }) {
  const { uploads } = useScope();
  return (
    <ul className="chips tray" aria-label="Attached files" aria-live="polite">
      {attachments.all.map((attachment) => (
        <FileChip
          key={attachment.key}
          filename={attachment.filename}
          upload={uploads.get(attachment.uploadId ?? '')}
          status={transferStatus(attachment)}
        >
          <IconButton icon={X} label={`Remove ${attachment.filename}`} onClick={() => attachments.remove(attachment)} />
        </FileChip>
      ))}
    </ul>
  );
}
