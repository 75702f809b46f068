/** A file's content and kind, as git names them. */
export interface Version {
  id: string;
  mode: string;
}

export interface ChangedFile {
  /** From the repository's root. A folder's ends in a slash. */
  path: string;
  /** Missing for a new file. */
  before?: Version;
  /** Missing for a deleted file. */
  after?: Version;
  /** Missing for a binary file. */
  lines?: { added: number; removed: number };
  /** It was too large, unreadable or ignored on one side, so there is no diff and a revert leaves it alone. */
  isUnkept?: boolean;
}

export interface ChangeList {
  root: string;
  /** The first of them, if there are very many. */
  files: ChangedFile[];
  total: { files: number; added: number; removed: number; unkept: number };
}

export interface TurnChangeList extends ChangeList {
  turn: number;
  isReverted: boolean;
  /** Another turn changed the folder meanwhile, and the two cannot be told apart. */
  wasShared: boolean;
}

/** Whose changes are meant: a conversation's turns, or the worktree that holds a folder. */
export type ChangeSource = { conversation: string } | { cwd: string };

export interface WorktreeView {
  path: string;
  /** The folder from which it was made. */
  origin: string;
  branch: string;
  isRemoved: boolean;
}

/** What exists only in a worktree. */
export interface UnmergedWork {
  uncommittedFiles: number;
  commits: number;
}

export const LINK_MODE = '120000';
export const EXECUTABLE_MODE = '100755';
