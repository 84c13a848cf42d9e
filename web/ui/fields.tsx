import type { ComponentProps, ReactNode } from 'react';

/** Its value is the form's `name`. */
export function NameField(input: ComponentProps<'input'>) {
  return (
    <label>
      Name
      <input
        className="input"
        name="name"
        dir="auto"
        autoComplete="off"
        maxLength={100}
        onFocus={({ target }) => target.select()}
        {...input}
      />
    </label>
  );
}

export function Tick({ label, note, ...input }: ComponentProps<'input'> & { label: string; note?: ReactNode }) {
  return (
    <label className="tick">
      <input type="checkbox" {...input} /> <bdi className="truncated">{label}</bdi> {note && <small>{note}</small>}
    </label>
  );
}
