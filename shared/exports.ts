export const PROFILE_EXPORT_FORMATS = ['bundle', 'paperclip', 'launch'] as const;

/** Those that hold no secret, and so are open to the command line. */
export type ProfileExportFormat = (typeof PROFILE_EXPORT_FORMATS)[number];

export interface ExportReport {
  /** The variables that stand in for its secrets. */
  variables: string[];
  /** What was left out or changed. */
  notes: string[];
}

export interface RenderedExport extends ExportReport {
  fileName: string;
  base64: string;
}

export interface SavedExport extends ExportReport {
  path: string;
}

/** What "Install into a project" does about one file. */
export interface ProjectStep {
  /** From the project's folder, with forward slashes. */
  path: string;
  action: 'create' | 'extend' | 'replace' | 'keep' | 'skip';
  /** What is written or added, unless it is long or not text. */
  text?: string;
}

export interface ProjectPlan {
  steps: ProjectStep[];
  /** Where a copy of each file that is changed goes first. */
  backups?: string;
  /** Those that must be set for pi in that project. */
  variables: string[];
  /** Of the plan and of the files as they were, so that only what was shown is written. */
  digest: string;
}
