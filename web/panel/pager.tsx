import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { formatCount } from '../format.ts';
import { IconButton } from '../ui/icon-button.tsx';

interface Props {
  page: number;
  pages: number;
  unit: string;
  onTurn(page: number): void;
}

export function Pager({ page, pages, unit, onTurn }: Props) {
  const [typed, setTyped] = useState<string>();
  const turnTo = (wanted: number) => onTurn(Math.min(pages, Math.max(1, wanted)));

  function commit(): void {
    if (typed) turnTo(Number(typed));
    setTyped(undefined);
  }

  // A button that became `disabled` at the last page would drop the focus.
  const step = (by: number, end: number) => ({ 'aria-disabled': page === end, onClick: () => turnTo(page + by) });
  return (
    <div className="pager">
      <IconButton icon={ChevronLeft} label={`Previous ${unit}`} {...step(-1, 1)} />
      <label>
        <span>{unit}</span>
        <input
          inputMode="numeric"
          style={{ width: `calc(${Math.max(2, String(pages).length)}ch + 1rem)` }}
          value={typed ?? page}
          onChange={({ target }) => setTyped(target.value.replace(/\D/g, ''))}
          onFocus={({ target }) => target.select()}
          onBlur={commit}
          onKeyDown={({ key }) => key === 'Enter' && commit()}
        />
        of {formatCount(pages)}
      </label>
      <IconButton icon={ChevronRight} label={`Next ${unit}`} {...step(1, pages)} />
    </div>
  );
}
