import { FileUp } from 'lucide-react';
import { LIMITS } from '../../shared/limits.ts';
import { FilePicker } from '../files/file-picker.tsx';
import { formatBytes } from '../format.ts';

export function Welcome({ onFiles }: { onFiles(files: File[]): void }) {
  return (
    <section className="welcome">
      <h2>Ask your documents</h2>
      <p className="muted">Answers cite their pages, and each citation opens beside the chat.</p>
      <FilePicker className="drop-target" onFiles={onFiles}>
        <FileUp />
        <strong>Choose files, or drop them here</strong>
        <small>PDFs, documents, slides, spreadsheets, text or images, up to {formatBytes(LIMITS.fileBytes)}</small>
      </FilePicker>
    </section>
  );
}
