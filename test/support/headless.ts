import { afterAll, beforeAll, beforeEach } from 'vitest';
import { Cli } from './cli.ts';
import { echo, type Gateway, startGateway } from './gateway.ts';
import { Machine } from './machine.ts';

/** For one test file: the real app with no display, a real keyring and a scripted gateway. */
export function useHeadlessPier(prepare?: (machine: Machine) => void) {
  const pier = {} as { machine: Machine; cli: Cli; gateway: Gateway };
  beforeAll(async () => {
    pier.machine = await Machine.start();
    pier.gateway = await startGateway();
    pier.cli = new Cli(pier.machine);
    prepare?.(pier.machine);
  });
  beforeEach(() => {
    pier.gateway.script = echo;
    pier.gateway.requests.length = 0;
  });
  afterAll(async () => {
    await pier.cli.exec(['quit']);
    pier.gateway.close();
    await pier.machine.stop();
  });
  return pier;
}
