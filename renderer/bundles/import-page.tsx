import { Globe, PackageOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { ActionButton } from '../palette/action-button.tsx';
import { Button } from '../ui/button.tsx';
import { Centred } from '../ui/centred.tsx';
import { FailureCard } from '../ui/failure-card.tsx';
import { CONTROL, Field } from '../ui/form.tsx';
import { useArmed } from '../ui/use-armed.ts';
import { DownloadBar } from './download-bar.tsx';
import { cancelImport, chooseImport, type Download, importText, startDownload, useImportFlow } from './import-flow.ts';
import { hostOf } from './origins.ts';
import { ReviewPage } from './review-page.tsx';

const TILE = 'rounded-xl border border-line bg-page p-3 text-muted [&>svg.lucide]:size-5';

function Start({ problem }: { problem?: Problem }): ReactNode {
  const [text, setText] = useState('');
  return (
    <Centred>
      <div className="flex flex-col items-center gap-2 rounded-xl border border-dashed border-edge bg-panel px-8 py-10 text-center short:p-3">
        <div className={`mb-1 short:hidden ${TILE}`}>
          <PackageOpen />
        </div>
        <h2 className="text-base font-semibold">Drop a bundle here</h2>
        <p className="max-w-sm text-balance text-muted">
          A vendor’s zip, a .pi folder, a models.json, an mcp.json or a Paperclip agent. You see what it does before
          anything is stored.
        </p>
        <div className="mt-2 flex gap-2">
          <ActionButton action="Import a file" look="primary" onClick={() => void chooseImport('desktop.chooseFile')}>
            Choose a file…
          </ActionButton>
          <ActionButton action="Import a folder" onClick={() => void chooseImport('desktop.chooseFolder')}>
            Choose a folder…
          </ActionButton>
        </div>
      </div>
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          importText(text);
        }}
      >
        <input
          aria-label="URL, link or JSON"
          placeholder="Or paste a URL, a link or JSON"
          className={CONTROL}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onPaste={(event) => {
            // One line has no room for a file's text, and would show its keys.
            const pasted = event.clipboardData.getData('text/plain').trim();
            if (!/^[[{]|\n/.test(pasted)) return;
            event.preventDefault();
            importText(pasted);
          }}
        />
        <Button type="submit" className="h-auto" disabled={!text.trim()}>
          Continue
        </Button>
      </form>
      {problem && <FailureCard problem={problem} />}
    </Centred>
  );
}

function ConfirmDownload({ download, problem }: { download: Download; problem?: Problem }): ReactNode {
  const [credential, setCredential] = useState('');
  // A link arrives unannounced, perhaps under a key press that was meant for something else.
  const mayStart = useArmed() || !download.isFromLink;
  const host = hostOf(download.url);
  return (
    <Centred>
      <form
        className="space-y-4 rounded-xl border border-line p-6 narrow:p-4"
        onSubmit={(event) => {
          event.preventDefault();
          startDownload(download, credential.trim() || undefined);
        }}
      >
        <div className="flex items-center gap-3">
          <div className={TILE}>
            <Globe />
          </div>
          <div className="min-w-0">
            <h2 className="text-base font-semibold wrap-anywhere">Download from {host}?</h2>
            <p className="line-clamp-2 text-xs wrap-anywhere text-muted select-text">
              {revealHidden(URL.parse(download.url)?.pathname ?? '')}
            </p>
          </div>
        </div>
        <p className="text-muted">
          {download.isFromLink && 'A link asked for this, and nothing has been fetched. '}
          You review the bundle before any of it is stored or run.
        </p>
        <Field
          name="credential"
          label="Credential, if it needs one"
          help={`A token, or user:password. It is sent only to ${host}.`}
        >
          {(control) => (
            <input
              {...control}
              autoFocus={!download.isFromLink}
              type="password"
              autoComplete="off"
              value={credential}
              onChange={({ target }) => setCredential(target.value)}
            />
          )}
        </Field>
        {problem && <FailureCard problem={problem} />}
        <div className="flex justify-end gap-2">
          <Button onClick={cancelImport}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!mayStart}>
            Download
          </Button>
        </div>
      </form>
    </Centred>
  );
}

export function ImportPage(): ReactNode {
  const { stage } = useImportFlow();
  if (stage.at === 'start') return <Start {...stage} />;
  if (stage.at === 'download') return <ConfirmDownload key={stage.download.url} {...stage} />;
  if (stage.at === 'review') return <ReviewPage key={stage.review.id} first={stage.review} />;
  return (
    <Centred>
      <DownloadBar label={stage.label} progress={stage.progress} onCancel={stage.cancel} />
    </Centred>
  );
}
