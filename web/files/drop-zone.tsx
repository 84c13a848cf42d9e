import { FileUp } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';

const holdsFiles = (data: DataTransfer | null): data is DataTransfer => data?.types.includes('Files') ?? false;

/** Takes the files that are dropped or pasted anywhere in the window. */
export function DropZone({ label, onFiles }: { label: string; onFiles(files: File[], folders: string[]): void }) {
  const [isDragging, setDragging] = useState(false);
  const take = useEffectEvent((event: Event, data: DataTransfer | null) => {
    setDragging(false);
    if (!holdsFiles(data)) return;
    event.preventDefault();
    // A folder comes as a file that cannot be read.
    const entries = [...data.items].map((item) => item.webkitGetAsEntry());
    const folders = entries.flatMap((entry) => (entry?.isDirectory ? entry.name : []));
    const files = [...data.files].filter(({ name }) => !folders.includes(name));
    onFiles(files, folders);
  });

  useEffect(() => {
    function onDragOver(event: DragEvent): void {
      if (!holdsFiles(event.dataTransfer)) return;
      event.preventDefault();
      setDragging(true);
    }
    function onPaste(event: ClipboardEvent): void {
      // Office programs copy a picture of the selection along with its text, and it is the text that is meant.
      const isFormattedText = ['text/plain', 'text/html'].every((type) => event.clipboardData?.types.includes(type));
      if (!isFormattedText) take(event, event.clipboardData);
    }
    const listeners = new AbortController();
    const options = { signal: listeners.signal };
    addEventListener('dragover', onDragOver, options);
    addEventListener('dragleave', ({ relatedTarget }) => relatedTarget ?? setDragging(false), options);
    addEventListener('drop', (event) => take(event, event.dataTransfer), options);
    addEventListener('paste', onPaste, options);
    return () => listeners.abort();
  }, []);

  return (
    isDragging && (
      <div className="drop-zone">
        <FileUp /> {label}
      </div>
    )
  );
}
