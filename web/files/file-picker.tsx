import { type ChangeEvent, type ReactNode, useRef } from 'react';

interface Props {
  className: string;
  label?: string;
  children: ReactNode;
  onFiles(files: File[]): void;
}

/** It offers every file, since the content decides the format and not the name. */
export function FilePicker({ className, label, children, onFiles }: Props) {
  const input = useRef<HTMLInputElement>(null);
  function take({ target }: ChangeEvent<HTMLInputElement>): void {
    onFiles([...(target.files ?? [])]);
    // Otherwise choosing the same file again would be no change.
    target.value = '';
  }
  return (
    <>
      <button
        type="button"
        className={className}
        aria-label={label}
        title={label}
        onClick={() => input.current?.click()}
      >
        {children}
      </button>
      <input ref={input} type="file" multiple hidden onChange={take} />
    </>
  );
}
