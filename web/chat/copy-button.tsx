import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../ui/icon-button.tsx';

const CONFIRM_MS = 1500;

export function CopyButton({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_MS);
  }
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? 'Copied' : 'Copy'} onClick={copy} />;
}
