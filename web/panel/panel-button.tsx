import type { LucideIcon } from 'lucide-react';

interface Props {
  icon: LucideIcon;
  label: string;
  count?: number;
  isOpen: boolean;
  onClick(): void;
}

export function PanelButton({ icon: Icon, label, count, isOpen, onClick }: Props) {
  return (
    <button type="button" className="button quiet" title={label} aria-pressed={isOpen} onClick={onClick}>
      <Icon /> <span className="when-roomy">{label}</span> {count && <span className="muted">{count}</span>}
    </button>
  );
}
