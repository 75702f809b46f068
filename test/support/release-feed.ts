import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { listenOnLoopback } from '../../electron/platform/loopback.ts';

/** Answers on loopback as GitHub does for a repository's latest release. */
export class ReleaseFeed {
  url: string;
  requests: IncomingMessage[] = [];
  answer: (response: ServerResponse) => void;
  #server = createServer((request, response) => {
    this.requests.push(request);
    this.answer(response);
  });

  async listen() {
    this.url = `${await listenOnLoopback(this.#server)}/latest`;
  }

  /** Returns the release's page. */
  publish(tag: string) {
    const page = new URL(`/tag/${tag}`, this.url).href;
    this.answer = (response) =>
      response.setHeader('set-cookie', 'visitor=1').end(JSON.stringify({ tag_name: tag, html_url: page }, null, 2));
    return page;
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}
