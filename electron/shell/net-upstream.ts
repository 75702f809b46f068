import { Readable } from 'node:stream';
import { net, type Session, session } from 'electron';
import { ForeignRedirect, type SendUpstream } from '../secrets/upstream.ts';

/** Chromium holds back the seventh HTTP/1.1 request to one host, so further streams go to another session. */
const STREAMS_PER_SESSION = 6;

interface Lane {
  session: Session;
  streams: number;
}

/** Calls out through Chromium, so that the system's proxies and certificates apply. */
export function createNetUpstream(): SendUpstream {
  const pools: Record<'broker' | 'once', Lane[]> = { broker: [], once: [] };
  const freeLane = (pool: keyof typeof pools): Lane => {
    const lanes = pools[pool];
    const free = lanes.find(({ streams }) => streams < (pool === 'once' ? 1 : STREAMS_PER_SESSION));
    if (free) return free;
    // With no "persist:" in its name, a partition stays in memory.
    const lane = { session: session.fromPartition(`${pool}-${lanes.length}`, { cache: false }), streams: 0 };
    lanes.push(lane);
    return lane;
  };

  return ({ url, method, headers, body, signal, once }) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const lane = freeLane(once ? 'once' : 'broker');
      const request = net.request({
        url: url.href,
        method,
        headers,
        session: lane.session,
        credentials: 'omit',
        redirect: 'manual',
      });
      let stream: Readable | undefined;
      const abort = (): void => fail(signal.reason);
      let isOpen = true;
      const release = (): void => {
        if (isOpen) lane.streams--;
        isOpen = false;
        signal.removeEventListener('abort', abort);
      };
      const fail = (error: Error): void => {
        if (!isOpen) return;
        release();
        request.abort();
        stream?.destroy(error);
        reject(error);
      };

      lane.streams++;
      signal.addEventListener('abort', abort);
      request.on('error', fail);
      request.on('redirect', (status, _method, location) => {
        if (once) {
          resolve({ status, headers: {}, body: Readable.from([]) });
          return fail(new Error('The redirect was not followed.'));
        }
        const next = new URL(location);
        if (next.origin === url.origin) request.followRedirect();
        else fail(new ForeignRedirect(next));
      });
      request.on('response', (response) => {
        stream = response as unknown as Readable; // It is one, though Electron's types do not say so.
        stream.on('end', release).on('error', fail);
        stream.on('close', () => fail(new Error('The response was left unread.')));
        resolve({ status: response.statusCode, headers: response.headers, body: stream });
      });
      // Chromium sends a request again by itself if a connection that it has used before breaks.
      if (once) lane.session.closeAllConnections().then(() => isOpen && request.end(body), fail);
      else request.end(body);
    });
}
