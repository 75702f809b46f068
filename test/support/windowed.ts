import { expect as expectOfPage } from '@playwright/test';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { App } from './app.ts';
import { echo, type Gateway, startGateway } from './gateway.ts';
import { Machine } from './machine.ts';

/** Playwright's assertions, which wait for the page. */
export const see = expectOfPage.configure({ timeout: 30_000 });

interface Options {
  background?: boolean;
  /** Runs before the app starts. */
  prepare?(machine: Machine, gateway: Gateway): Promise<void>;
}

/** For one test file: the real app on a real desktop, with a real keyring and a scripted gateway. */
export function useWindowedPier({ prepare, ...options }: Options = {}) {
  const pier = {} as { machine: Machine; app: App; gateway: Gateway };
  beforeAll(async () => {
    pier.machine = await Machine.start({ display: true });
    pier.gateway = await startGateway();
    await prepare?.(pier.machine, pier.gateway);
    pier.app = await App.launch(pier.machine, options);
  });
  beforeEach(() => {
    pier.gateway.script = echo;
    pier.gateway.requests.length = 0;
  });
  afterAll(async () => {
    await pier.app.cli.exec(['quit']);
    pier.gateway.close();
    await pier.machine.stop();
  });
  return pier;
}
