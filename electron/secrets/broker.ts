import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { messageOf, PierError, type ProblemCode, problemOf } from '../../shared/problem.ts';
import {
  CALLER_HEADER,
  CHECK_IN_PATH,
  type CheckIn,
  type Clearance,
  GATE_PATH,
  GATED_HEADER,
  type GateRequest,
  LEASE_HEADER,
  PRIME_HEADER,
  SERVED_TOOL_PATH,
  type Verdict,
} from '../companion/protocol.ts';
import type { Provider } from '../gateways/provider.ts';
import { hasLimits, judgeByLimits } from '../launch/limits.ts';
import type { LaunchPlan } from '../launch/plan.ts';
import { tryParseObject } from '../platform/json.ts';
import { listenOnLoopback, readBody, sendJson } from '../platform/loopback.ts';
import { authorize, relayResponse, withSecrets } from './forward.ts';
import { Passes } from './passes.ts';
import { relayProblem } from './relayed-problem.ts';
import { findRoute, gatewayInPath } from './routes.ts';
import { gatewayOwner, type Owner, type Secrets } from './secrets.ts';
import { type ServerRoute, serverOwner, serverPath, serverSlots } from './server-routes.ts';
import { Services } from './services.ts';
import { describeUpstreamFault, ForeignRedirect, type SendUpstream } from './upstream.ts';

const MAX_REQUEST_MB = 128;
export const LEASE_PREFIX = 'pier-lease-';

/** The pi process behind a lease. Its sub-agents and shell commands inherit the lease. */
export interface Leaseholder {
  access: LaunchPlan;
  /** False from a session's shutdown until the companion has proved its gate again. */
  isOpen(): boolean;
  needsGate(): boolean;
  judge(request: GateRequest, left: AbortSignal): Promise<Verdict>;
  /** What it throws is told to pi's user. */
  checkIn?(checkIn: CheckIn): Promise<void>;
}

/** Budgets. The companion asks before each request, and this holds back those that go round it. */
export interface Limiter {
  applies(plan: LaunchPlan): boolean;
  require(plan: LaunchPlan): Promise<void>;
}

export interface Lease {
  token: string;
  end(): void;
}

interface Tenancy {
  holder: Leaseholder;
  ended: AbortSignal;
  /** The gateways that have answered. */
  reached: Set<string>;
  passes: Passes;
}

interface Exchange {
  request: IncomingMessage;
  body: Buffer;
  response: ServerResponse;
  signal: AbortSignal;
}

class Refusal extends PierError {
  readonly status: number;

  constructor(status: number, code: ProblemCode, message: string, hint: string) {
    super({ code, message, hint });
    this.status = status;
  }
}

/** The loopback server through which pi reaches gateways. It swaps a lease for the real secret on the way out. */
export class Broker {
  origin = '';
  limiter: Limiter | undefined;
  readonly services: Services;
  readonly #secrets: Secrets;
  readonly #findProvider: (gateway: string) => Provider;
  readonly #send: SendUpstream;
  readonly #tenancies = new Map<string, Tenancy>();
  // The default keep-alive of 5 s would close the connection that priming opened.
  readonly #server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    this.#serve(request, response).catch((error) => {
      // Cut the line when the gateway did, so that pi does not take half a reply for a whole one.
      if (response.headersSent) return void response.destroy();
      sendJson(response, error instanceof Refusal ? error.status : 424, relayProblem(problemOf(error)));
    });
  });

  constructor(secrets: Secrets, findProvider: (gateway: string) => Provider, send: SendUpstream) {
    this.services = new Services(() => secrets.known);
    this.#secrets = secrets;
    this.#findProvider = findProvider;
    this.#send = send;
  }

  async listen(): Promise<void> {
    this.origin = await listenOnLoopback(this.#server);
  }

  lease(holder: Leaseholder): Lease {
    const token = `${LEASE_PREFIX}${randomBytes(24).toString('hex')}`;
    const ended = new AbortController();
    this.#tenancies.set(token, { holder, ended: ended.signal, reached: new Set(), passes: new Passes() });
    return {
      token,
      end: () => {
        this.#tenancies.delete(token);
        ended.abort();
      },
    };
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const tenancy = this.#admit(request);
    // However the exchange ends, nothing is left open upstream.
    const over = new AbortController();
    response.on('close', () => over.abort());
    const signal = AbortSignal.any([over.signal, tenancy.ended]);
    const body = await readBody(request, MAX_REQUEST_MB * 1024 * 1024);
    if (!body)
      throw new Refusal(413, 'invalid', `The request is over ${MAX_REQUEST_MB} MB.`, 'Start a new conversation.');

    // pi connects to these as it starts, before the proof. Their tools cannot run without the gate.
    const { profile, servers } = tenancy.holder.access;
    const server = Object.entries(servers).find(([name]) => request.url === serverPath(name));
    if (server)
      return this.#forwardToServer(serverOwner(profile, server[0]), server[1], { request, body, response, signal });
    const route = this.services.routeAt(request.url);
    if (!tenancy.holder.isOpen() && !route?.beforeProof) throw noAccess();
    if (request.method !== 'POST') throw notAModelRequest();

    const caller = String(request.headers[CALLER_HEADER] ?? '');
    const context = { plan: tenancy.holder.access, signal, isOwnPi: caller !== '' && tenancy.passes.meet(caller) };
    if (route) return sendJson(response, 200, await route.answer(body, context));
    if (request.url === SERVED_TOOL_PATH) {
      const call = JSON.parse(body.toString());
      if (!tenancy.passes.redeem(caller, call))
        throw new Refusal(403, 'gate', 'That call has not been allowed.', 'Call the tool again.');
      return sendJson(response, 200, await this.services.execute(call, context));
    }
    if (request.url === GATE_PATH)
      return sendJson(response, 200, await this.#judge(tenancy, caller, JSON.parse(body.toString()), signal));
    if (request.url === CHECK_IN_PATH) {
      tenancy.passes.lapse(caller);
      const refusal = await tenancy.holder.checkIn?.(JSON.parse(body.toString())).then(() => undefined, messageOf);
      return sendJson(response, 200, { refusal } satisfies Clearance);
    }
    if (request.headers[PRIME_HEADER]) return this.#prime(response, signal);
    const isLimited = this.limiter?.applies(tenancy.holder.access);
    if (isLimited) await this.limiter?.require(tenancy.holder.access);
    const needsGate = isLimited || hasLimits(tenancy.holder.access) || tenancy.holder.needsGate();
    if (!request.headers[GATED_HEADER] && needsGate && offersTools(body)) {
      throw new Refusal(
        403,
        'gate',
        'This pi offers tools to the model but has not loaded Pier’s gate.',
        'Start sub-agents without --no-extensions, and leave PI_CODING_AGENT_DIR as it is.',
      );
    }
    await this.#forward(tenancy, { request, body, response, signal });
  }

  async #judge({ holder, passes }: Tenancy, caller: string, call: GateRequest, left: AbortSignal): Promise<Verdict> {
    const { access } = holder;
    const verdict =
      judgeByLimits(access, call) ??
      (this.services.runsUnasked(access, call) ? { allow: true } : await holder.judge(call, left));
    if (this.services.serves(access, call.tool)) passes.issue(caller, call, verdict);
    return verdict;
  }

  /** Calling itself, to be refused, starts the network stack that the first real request would otherwise wait for. */
  async #prime(response: ServerResponse, signal: AbortSignal): Promise<void> {
    const answer = await this.#send({
      url: new URL(this.origin),
      method: 'POST',
      headers: {},
      body: Buffer.from('{}'),
      signal,
    });
    await Array.fromAsync(answer.body);
    response.writeHead(418).end();
  }

  #admit({ headers }: IncomingMessage): Tenancy {
    // A web page can reach loopback, but cannot leave out its Origin or, after rebinding a name, forge the Host.
    // The port is not compared, since a pi on another machine reaches the broker through a port there.
    if (headers.origin !== undefined || !/^127\.0\.0\.1:\d+$/.test(headers.host ?? '')) {
      throw new Refusal(403, 'forbidden', 'Only pi may use this address.', 'Use the gateway’s own URL.');
    }
    const token = headers[LEASE_HEADER] ?? headers.authorization?.replace('Bearer ', '');
    const tenancy = this.#tenancies.get(String(token));
    if (!tenancy) throw noAccess();
    return tenancy;
  }

  async #forwardToServer(
    owner: Owner,
    route: ServerRoute,
    { request, body, response, signal }: Exchange,
  ): Promise<void> {
    const url = new URL(route.url);
    const { method = 'GET' } = request;
    const slots = serverSlots(route);
    const { headers, secrets } = await withSecrets(this.#secrets, owner, { url }, slots, request.headers);
    const sent = { url, method, headers, body: method === 'POST' ? body : undefined, signal };
    const answer = await this.#send(sent).catch((error) => {
      throw new PierError(describeUpstreamFault(owner, url.origin, error));
    });
    if (answer.status === 401) for (const slot of slots) this.#secrets.expire(slot);
    await relayResponse(answer, response, secrets);
  }

  async #forward({ holder, reached }: Tenancy, { request, body, response, signal }: Exchange): Promise<void> {
    const requested = new URL(request.url ?? '', this.origin);
    const id = gatewayInPath(requested.pathname);
    if (!id || !holder.access.gateways.includes(id)) throw notAModelRequest();
    const provider = this.#findProvider(id);
    const route = findRoute(id, provider, requested);
    if (!route) throw notAModelRequest();

    const { headers, secrets, slots } = await authorize(this.#secrets, { id, provider }, route, request.headers);
    const answer = await this.#send({ url: route.url, method: 'POST', headers, body, signal }).catch((error) => {
      // pi retries a 502 for 14 s. That rides out a hiccup, but would only keep the user from hearing of a wrong URL.
      const mayPass =
        (reached.has(id) && !(error instanceof ForeignRedirect)) || /RESET|CLOSED|EMPTY_RESPONSE/.test(error);
      const { code, message, hint } = describeUpstreamFault(gatewayOwner(id), route.url.origin, error);
      throw new Refusal(mayPass ? 502 : 424, code, message, hint);
    });
    if (answer.status === 200 && String(answer.headers['content-type']).startsWith('text/html')) {
      const message = `The gateway “${id}” answered with a web page, not with a model’s reply.`;
      throw new Refusal(424, 'unreachable', message, 'Check its URL. OpenAI-style URLs usually end in /v1.');
    }
    if (answer.status === 401) for (const slot of slots) this.#secrets.expire(slot);
    reached.add(id);
    await relayResponse(answer, response, secrets);
  }
}

function noAccess(): Refusal {
  return new Refusal(401, 'gate', 'This process has no access to Pier’s gateways.', 'Send the prompt again.');
}

function notAModelRequest(): Refusal {
  return new Refusal(
    403,
    'forbidden',
    'That is not a model request to one of this profile’s gateways.',
    'If the gateway has just been changed, send the prompt again.',
  );
}

/** A request with no tools, such as an extension's summary, can run none. */
function offersTools(body: Buffer): boolean {
  const { tools, context } = (tryParseObject(body.toString()) ?? {}) as { tools?: unknown[]; context?: object };
  // pi's own API declares them within its context, in a place that depends on the version.
  return Boolean(tools?.length) || /"(tools|toolsAdded)":\[\{/.test(JSON.stringify(context ?? ''));
}
