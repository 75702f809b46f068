import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { listenOnLoopback, sendJson } from '../../electron/platform/loopback.ts';

export const SIGN_IN_CODE = 'code-from-the-browser';

/** A vendor whose refresh tokens work once, and the extension that makes it a provider of pi's with a sign-in. */
export async function startSubscription(gatewayUrl: string) {
  let generation = 0;
  const grants: string[] = [];
  const server = createServer(async (request, response) => {
    const { code, refresh } = await json(request);
    const isGood = code === SIGN_IN_CODE || refresh === `refresh-${generation}`;
    grants.push(isGood ? (code ? 'signed in' : 'refreshed') : 'refused');
    if (!isGood) return sendJson(response, 400, { error: 'invalid_grant' });
    generation++;
    if (refresh) await subscription.beforeRefresh();
    sendJson(response, 200, {
      access: `access-${generation}`,
      refresh: `refresh-${generation}`,
      expires: Date.now() + 3_600_000,
    });
  });
  const origin = await listenOnLoopback(server);
  const subscription = {
    origin,
    grants,
    beforeRefresh: async () => {},
    /** What auth.json holds after a sign-in whose access token has run out. */
    expired: () =>
      JSON.stringify({ harbour: { type: 'oauth', access: 'stale', refresh: `refresh-${generation}`, expires: 1 } }),
    extension: `const grant = async (body) => {
  const response = await fetch('${origin}/token', { method: 'POST', body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).error);
  return response.json();
};
export default (pi) => pi.registerProvider('harbour', {
  baseUrl: '${gatewayUrl}',
  api: 'openai-completions',
  models: [{ id: 'tug', name: 'Tug', reasoning: false, input: ['text'], contextWindow: 100000, maxTokens: 1000,
    cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 } }],
  oauth: {
    name: 'Harbour Plus',
    async login({ onAuth, onPrompt }) {
      onAuth({ url: '${origin}/authorize' });
      return grant({ code: await onPrompt({ message: 'Paste the code' }) });
    },
    refreshToken: ({ refresh }) => grant({ refresh }),
    getApiKey: ({ access }) => access,
  },
});`,
    close: () => server.close().closeAllConnections(),
  };
  return subscription;
}
