/** An extension's dialog. */
export interface Question {
  id: string;
  kind: 'select' | 'confirm' | 'input' | 'editor';
  title: string;
  message?: string;
  options?: string[];
  placeholder?: string;
  prefill?: string;
  /** When pi stops waiting for an answer, in milliseconds since the epoch. */
  until?: number;
}

/** Nothing cancels the dialog. */
export type QuestionAnswer = string | boolean | undefined;

/** Text that an extension keeps on show beside the prompt box. */
export interface Display {
  place: 'title' | 'status' | 'above' | 'below';
  key: string;
  /** Empty to take it away. */
  text: string;
}
