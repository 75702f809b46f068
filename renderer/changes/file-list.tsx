import { ChevronRight, SquareArrowOutUpRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  type ChangedFile,
  type ChangeList,
  type ChangeSource,
  EXECUTABLE_MODE,
  LINK_MODE,
} from '../../shared/changes.ts';
import { splitRemoteFolder } from '../../shared/remote-folder.ts';
import { counted } from '../../shared/text.ts';
import { revealHidden } from '../../shared/tool-text.ts';
import { pier } from '../pier.ts';
import { Button } from '../ui/button.tsx';
import { DiffView } from '../ui/diff-view.tsx';
import { ProblemCard } from '../ui/problem-card.tsx';
import { useAnswer } from '../ui/use-answer.ts';
import { useAttempt } from '../ui/use-attempt.ts';

const PAGE = 100;
const UNKEPT = 'Pier kept no copy, because it is ignored, unreadable, very large or another repository.';

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-good">+{added}</span>}{' '}
      {removed > 0 && <span className="text-bad">−{removed}</span>}
    </span>
  );
}

function kindOf({ before, after, lines, isUnkept }: ChangedFile): string {
  if (isUnkept) return 'No diff';
  if (!after) return 'Deleted';
  if (after.mode === LINK_MODE) return before ? 'Link' : 'New link';
  if (!before) return 'New';
  if (after.mode === EXECUTABLE_MODE && before.mode !== after.mode) return 'Now executable';
  if (before.mode !== after.mode) return before.mode === LINK_MODE ? 'No longer a link' : 'No longer executable';
  return lines ? '' : 'Binary';
}

function InPlaceOfDiff({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-2 text-xs text-muted">{children}</p>;
}

function Patch({ source, file: { before, after } }: { source: ChangeSource; file: ChangedFile }): ReactNode {
  const ask = (): Promise<string> => pier.call('changes.patch', { source, before: before?.id, after: after?.id });
  const { value: patch, problem } = useAnswer(ask, `${before?.id} ${after?.id}`);
  if (problem) return <ProblemCard problem={problem} />;
  if (patch === undefined) return <InPlaceOfDiff>Reading…</InPlaceOfDiff>;
  return patch ? <DiffView patch={patch} /> : <InPlaceOfDiff>No line differs.</InPlaceOfDiff>;
}

interface RowProps {
  /** Where the path starts. */
  cwd: string;
  path: string;
  canOpen?: boolean;
  marks?: ReactNode;
  startsOpen?: boolean;
  /** What it unfolds into. */
  children?: ReactNode;
}

export function FileRow({ cwd, path, canOpen = true, marks, startsOpen = false, children }: RowProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  const { problem, run } = useAttempt();
  const shown = revealHidden(path).replaceAll('\n', '\\n');
  const cut = shown.lastIndexOf('/', shown.length - 2) + 1;
  const line = 'flex h-7 min-w-0 flex-1 items-center gap-2 pr-1 pl-2.5 text-left';
  const label = (
    <>
      <ChevronRight className={`text-muted ${isOpen ? 'rotate-90' : ''} ${children ? '' : 'invisible'}`} />
      <span className="mr-auto flex min-w-0 font-mono text-xs" title={shown}>
        <span className="shrink-[999] truncate text-muted">{shown.slice(0, cut)}</span>
        <span className="truncate">{shown.slice(cut)}</span>
      </span>
      {marks}
    </>
  );
  return (
    <li>
      <div className={`flex pr-1 ${children ? 'hover:bg-hover' : ''}`}>
        {children ? (
          <button
            type="button"
            aria-expanded={isOpen}
            className={`${line} -outline-offset-2`}
            onClick={() => setOpen(!isOpen)}
          >
            {label}
          </button>
        ) : (
          <div className={line}>{label}</div>
        )}
        <Button
          look="quiet"
          className={`-outline-offset-2 ${canOpen && !splitRemoteFolder(cwd) ? '' : 'invisible'}`}
          title="Open in editor"
          aria-label={`Open ${shown} in editor`}
          onClick={() => run(() => pier.call('changes.openInEditor', { cwd, path }))}
        >
          <SquareArrowOutUpRight />
        </Button>
      </div>
      {problem && (
        <div className="p-2">
          <ProblemCard problem={problem} />
        </div>
      )}
      {isOpen && <div className="border-y border-line in-[li:last-child]:border-b-0">{children}</div>}
    </li>
  );
}

interface Props {
  source: ChangeSource;
  list: ChangeList;
  /** How many files are listed at first. */
  first: number;
  /** How many of those show their diff at first. */
  unfolded?: number;
}

/** The rows of a list: each changed file, which unfolds into its diff. */
export function FileRows({ source, list: { root, files, total }, first, unfolded = 0 }: Props): ReactNode {
  const [count, setCount] = useState(first);
  const more = total.files - Math.min(count, files.length);
  return (
    <>
      {files.slice(0, count).map((file, index) => (
        <FileRow
          key={file.path}
          cwd={root}
          path={file.path}
          canOpen={Boolean(file.after || file.isUnkept)}
          startsOpen={index < unfolded}
          marks={
            <>
              <span className="shrink-0 text-xs text-muted">{kindOf(file)}</span>
              {file.lines && <LineCounts {...file.lines} />}
            </>
          }
        >
          {file.lines ? (
            <Patch source={source} file={file} />
          ) : (
            <InPlaceOfDiff>{file.isUnkept ? UNKEPT : 'A binary file has no diff.'}</InPlaceOfDiff>
          )}
        </FileRow>
      ))}
      {more > 0 && (
        <li className="flex h-7 items-center pl-6 text-xs">
          {count < files.length ? (
            <Button look="quiet" className="-outline-offset-2" onClick={() => setCount(count + PAGE)}>
              Show {counted(Math.min(PAGE, files.length - count), 'more file')}
            </Button>
          ) : (
            <span className="px-2 text-muted">And {counted(more, 'more file')}, not listed</span>
          )}
        </li>
      )}
    </>
  );
}
