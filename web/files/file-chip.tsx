import './files.css';
import { CircleAlert, FileImage, FileSpreadsheet, FileText, type LucideIcon, Presentation } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Upload } from '../../client/index.ts';
import { type Format, isImage } from '../../shared/documents/types.ts';
import { useScope } from '../chat/scope.ts';
import { Spinner } from '../ui/loaded.tsx';
import { type FileStatus, statusOf } from './status.ts';

const ICONS: Partial<Record<Format, LucideIcon>> = { xlsx: FileSpreadsheet, csv: FileSpreadsheet, pptx: Presentation };

function iconOf({ state }: FileStatus, format: Format = 'txt') {
  if (state === 'working') return Spinner;
  if (state === 'failed') return CircleAlert;
  return isImage(format) ? FileImage : (ICONS[format] ?? FileText);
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
  const { session, show } = useScope();
  const isOverdue = useStore(session.uploads.state, ({ overdue }) => overdue.includes(upload?.uploadId ?? ''));
  const status = given ?? statusOf(upload, isOverdue);
  const Icon = iconOf(status, upload?.format);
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
