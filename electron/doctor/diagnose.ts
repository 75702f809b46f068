import type { Fix } from '../../shared/doctor.ts';
import { splitModel } from '../../shared/models.ts';
import type { Problem } from '../../shared/problem.ts';
import type { GatewayStore } from '../gateways/gateway-store.ts';
import type { Provider } from '../gateways/provider.ts';
import { explainModelError, statusIn } from '../rpc/model-errors.ts';
import { findRejection } from '../rpc/rejections.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SendUpstream } from '../secrets/upstream.ts';
import { findOtherEndpoint } from './other-endpoints.ts';

interface Parts {
  gateways: GatewayStore;
  secrets: Secrets;
  send: SendUpstream;
}

type Compat = Record<string, unknown>;

/** Nothing if it is set already, since then it is no cure. */
function compatFix(gateway: string, provider: Provider, id: string, compat: Compat): Fix | undefined {
  const [[field, value]] = Object.entries(compat) as [[string, unknown]];
  const settingOf = (holder: object | undefined): unknown =>
    (holder as { compat?: Compat } | undefined)?.compat?.[field];
  const own = settingOf(provider.models.find((model) => model.id === id));
  if ((own ?? settingOf(provider)) === value) return undefined;
  // A model's own setting outranks the gateway's, and an override outranks both.
  const path = own === undefined ? ['compat', field] : ['modelOverrides', id, 'compat', field];
  return { label: `Set ${field} to ${value}`, gateway, changes: [[path, value]] };
}

/** The cause of a failed request and, where a change to the gateway would cure it, that change. */
export async function diagnose(parts: Parts, model: string, error: string): Promise<{ problem: Problem; fix?: Fix }> {
  const problem = explainModelError(error, model);
  const { gateway, id } = splitModel(model);
  const provider = parts.gateways.find(gateway)?.provider;
  if (!provider) return { problem };

  const status = statusIn(error);
  const rejection = status === 400 || status === 422 ? findRejection(error) : undefined;
  if (rejection) {
    const fix = rejection.compat && compatFix(gateway, provider, id, rejection.compat);
    const hint = fix ? 'pi can do without it.' : 'Change that under the model’s settings, or choose another model.';
    return { problem: { ...problem, hint }, fix };
  }

  const isMissing = problem.code === 'unreachable' && (status === 404 || status === 405 || /web page/.test(error));
  // A gateway may check the key before the path, and each API kind sends the key in its own header.
  const hasOwnEndpoint = provider.models.some((other) => other.id === id && (other.baseUrl || other.api));
  const other =
    !hasOwnEndpoint &&
    (isMissing || status === 401) &&
    (await findOtherEndpoint(parts, { gateway, provider, model: id }, isMissing));
  if (!other) return { problem };
  const fault = other.fault === 'path' ? 'has its API at another path' : `does not speak ${provider.api}`;
  const message = `The gateway “${gateway}” ${fault}.`;
  return {
    problem: {
      ...problem,
      code: 'unreachable',
      message,
      hint: 'Pier tried other paths and API kinds at that host, and one of them works.',
    },
    fix: other.fix,
  };
}
