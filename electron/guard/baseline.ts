import { splitModel } from '../../shared/models.ts';
import { PROBE_MODEL } from '../companion/protocol.ts';
import { type Errands, unstoredProfile } from '../launch/errands.ts';
import { NO_DISCOVERY } from './allowed.ts';
import { rehearse } from './rehearsal.ts';

/** A shorter line, such as a tag or "Be concise in your responses", may stand in any prompt. */
const MIN_TELLING_LENGTH = 45;

/** What an install does by itself. Its words change between versions, so they are observed and never assumed. */
export interface Baseline {
  /** Of its default prompt, less those that it adds to any prompt. */
  lines: string[];
  /** Those that pi or the system sets in its process. */
  variables: string[];
}

export function observeBaseline(errands: Errands, pi: string | undefined): Promise<Baseline> {
  const profile = unstoredProfile({ pi, gateways: [], args: NO_DISCOVERY });
  return errands.run({ profile }, async (agent, { plan }) => {
    const { prompt, variables } = await rehearse(
      agent,
      async () => ({ allow: false, reason: 'No call is due.' }),
      () => [],
    );
    const particulars = [plan.cwd.replaceAll('\\', '/'), splitModel(PROBE_MODEL).id];
    const isTelling = (line: string): boolean =>
      line.length >= MIN_TELLING_LENGTH && !particulars.some((word) => line.includes(word));
    return { lines: prompt.split('\n').filter(isTelling), variables: variables.filter((name) => !(name in plan.env)) };
  });
}
