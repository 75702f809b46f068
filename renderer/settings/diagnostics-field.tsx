import { Check } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { FoldedText } from '../ui/folded-text.tsx';
import { reveal } from '../ui/reveal.ts';
import { useAttempt } from '../ui/use-attempt.ts';
import { SettingRow } from './setting-row.tsx';

/** Outside the component, since the palette copies from any page and then leads here. */
const useCopied = create<{ report?: string }>(() => ({}));

export async function copyDiagnostics(): Promise<void> {
  const report = await pier.call('diagnostics.report', {});
  await pier.call('desktop.copy', { text: report });
  useCopied.setState({ report });
}

export function DiagnosticsField(): ReactNode {
  const { problem, isBusy, run } = useAttempt();
  const { report } = useCopied();
  useEffect(() => () => useCopied.setState({ report: undefined }), []);
  const outcome = report && (
    <div ref={reveal} className="scroll-my-6 overflow-hidden rounded-lg border border-line select-text">
      <p role="status" className="flex gap-2 border-b border-line bg-panel px-2.5 py-2">
        <Check className="mt-0.5 text-good" />
        Copied. Paste it into your bug report.
      </p>
      <FoldedText isHeading name="What was copied">
        {report}
      </FoldedText>
    </div>
  );
  return (
    <SettingRow
      label="Diagnostics"
      help="Versions, set-up and recent faults, with no keys or conversations."
      problem={problem}
      outcome={outcome}
    >
      {() => (
        <Button aria-busy={isBusy} onClick={() => run(copyDiagnostics)}>
          Copy diagnostics
        </Button>
      )}
    </SettingRow>
  );
}
