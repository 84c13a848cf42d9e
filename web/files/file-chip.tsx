import './files.css';
import { CircleAlert, FileImage, FileSpreadsheet, FileText, Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Upload } from '../../client/index.ts';
import { isImage, isSheet } from '../../shared/documents/types.ts';
import { useFileScope } from '../chat/scope.ts';
import { Spinner } from '../ui/loaded.tsx';
import { type FileStatus, statusOf } from './status.ts';

function iconOf({ state }: FileStatus, { format, unit }: Partial<Upload> = {}) {
  if (state === 'working') return Spinner;
  if (state === 'failed') return CircleAlert;
  if (isImage(format)) return FileImage;
  if (isSheet(format)) return FileSpreadsheet;
  return unit === 'slide' ? Presentation : FileText;
}

interface Props {
  filename: string;
  upload?: Upload;
  /** By default the upload's. */
  status?: FileStatus;
  /** Buttons at its end. */
  children?: ReactNode;
}

/** A file and how far it has come. Once it is ready, it opens its digest and outline. */
export function FileChip({ filename, upload, status: given, children }: Props) {
  const { holder, show } = useFileScope();
  const isOverdue = useStore(holder.uploads.state, ({ overdue }) => overdue.includes(upload?.uploadId ?? ''));
  const status = given ?? statusOf(upload, isOverdue);
  const Icon = iconOf(status, upload);
  return (
    <li className={`chip ${status.state}`}>
      <button
        type="button"
        className="chip-face"
        title={filename}
        disabled={upload?.status !== 'ready'}
        onClick={() => upload && show({ kind: 'file', uploadId: upload.uploadId })}
      >
        <Icon />
        <bdi className="truncated">{filename}</bdi>
        <small>{status.text}</small>
      </button>
      {children}
      {status.share !== undefined && <progress value={status.share} aria-label={filename} />}
    </li>
  );
}
