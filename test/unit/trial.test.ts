import { expect, test, vi } from 'vitest';
import { runTrial } from '../../electron/doctor/trial.ts';
import { whenAborted } from '../../electron/platform/async.ts';

const CALL = { role: 'assistant', stopReason: 'toolUse', content: [{ type: 'toolCall' }] };

test.each([
  ['at once', []],
  ['after its tool call', [CALL]],
])(
  'Check gives up on a model that is silent %s, and takes no stopped request for an answer',
  async (_when, replies) => {
    const deadline = new AbortController();
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(deadline.signal);
    /** Stands in for a pi whose request hangs until it is stopped. */
    const errands = {
      run({ onRecord }, work) {
        async function prompt(_text, { interrupted }) {
          onRecord({ type: 'agent_start' });
          for (const message of replies) onRecord({ type: 'message_end', message });
          await whenAborted(interrupted);
          onRecord({ type: 'message_end', message: { role: 'assistant', stopReason: 'aborted', content: [] } });
        }
        return work({ prompt }, { plan: { version: '1.11.0' } });
      },
    };

    const trial = runTrial(errands, { tools: ['ls'] }, 'slow/m1', new AbortController().signal);
    expect(timeout).toHaveBeenCalledWith(120_000);
    deadline.abort();
    await expect(trial).rejects.toMatchObject({
      problem: { code: 'timed_out', message: 'slow/m1 did not answer within two minutes.' },
    });
  },
);
