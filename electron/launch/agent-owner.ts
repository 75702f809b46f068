import type { Question, QuestionAnswer } from '../../shared/extension-ui.ts';
import type { Prompt } from '../../shared/prompt.ts';
import type { GateRequest, Verdict } from '../companion/protocol.ts';
import type { PiRecord } from '../rpc/records.ts';

/** The conversation that an agent works for. A spare has none. */
export interface AgentOwner {
  onRecord(record: PiRecord): void;
  judge(request: GateRequest, left: AbortSignal): Promise<Verdict>;
  needsGate(): boolean;
  /** Without this, or with no answer, an extension's dialog is cancelled. */
  answerDialog?(title: string, question: Question): Promise<QuestionAnswer>;
  /** A prompt that should join the turn now. */
  takeSteering?(): Prompt | undefined;
}
