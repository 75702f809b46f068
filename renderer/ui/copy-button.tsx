import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { pier } from '../pier.ts';
import { Button } from './button.tsx';

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <Button
      look="quiet"
      onClick={() => void pier.call('desktop.copy', { text }).then(() => setCopied(text))}
      onBlur={() => setCopied(undefined)}
    >
      {copied === text ? <Check role="img" aria-label="Copied" className="text-good" /> : <Copy />} {label}
    </Button>
  );
}
