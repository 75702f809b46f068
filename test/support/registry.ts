import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { listenOnLoopback, sendJson } from '../../electron/platform/loopback.ts';
import type { Machine } from './machine.ts';
import { PI_PACKAGE, piPath } from './pis.ts';

const REAL_VERSION = '1.0.3';
/** Its bundle holds the rest of its dependencies. */
const NEEDED = ['CHANGELOG.md', 'dist/bundle', 'dist/modes/interactive/theme'];
const JITI = join(piPath(REAL_VERSION), '..', '..', 'jiti');

export const REGISTRY_TOKEN = 'npm_registry-token-0123456789';

const manifestOf = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** Copies real pi 1.0.3, less what a turn does not need, under any version number. It needs `jiti` beside it. */
function copyPi(folder: string, version: string) {
  for (const part of NEEDED) cpSync(join(piPath(REAL_VERSION), part), join(folder, part), { recursive: true });
  const manifest = { ...manifestOf(piPath(REAL_VERSION)), version, dependencies: { jiti: manifestOf(JITI).version } };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
}

/** A working pi, as a package manager would leave it. Returns its script. */
export function placePi(folder: string, version = REAL_VERSION) {
  copyPi(folder, version);
  cpSync(JITI, join(folder, 'node_modules', 'jiti'), { recursive: true });
  return join(folder, 'dist', 'bundle', 'cli.js');
}

/** The files of a package that claims to be pi, and runs this instead. */
export function fakePi(version: string, script: string) {
  return { 'package.json': JSON.stringify({ name: PI_PACKAGE, version, bin: { pi: 'cli.js' } }), 'cli.js': script };
}

/** An npm registry on loopback that wants a token, and the machine's .npmrc to go with it. */
export async function startRegistry(machine: Machine) {
  const packuments = new Map<string, { name: string; versions: object; 'dist-tags': { latest: string } }>();
  const tarballs = new Map<string, Buffer>();
  const server = createServer(async (request, response) => {
    const asked = decodeURIComponent(request.url).slice(1);
    const path = asked.replace(/^scoped\//, ''); // So that it can stand for a second registry.
    registry.requests.push(asked);
    const { authorization } = request.headers;
    if (authorization !== `Bearer ${REGISTRY_TOKEN}`)
      return sendJson(response, 401, { error: `Bad: ${authorization}` });
    if (packuments.has(path)) return sendJson(response, 200, packuments.get(path));
    if (!tarballs.has(path)) return sendJson(response, 404, { error: 'Not found' });
    response.end(await registry.alterTarball(tarballs.get(path), path));
  });
  const origin = await listenOnLoopback(server);

  async function publish(fill: (folder: string) => void, files: Record<string, string> = {}) {
    const name = `registry/${tarballs.size}/package`;
    fill(machine.folder(name));
    const folder = machine.folder(name, files);
    const manifest = manifestOf(folder);
    const path = `${manifest.name}/-/${manifest.version}.tgz`;
    await execa('tar', ['-czf', 'package.tgz', 'package'], { cwd: join(folder, '..') });
    const tarball = readFileSync(join(folder, '..', 'package.tgz'));
    tarballs.set(path, tarball);
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    const versions = {
      ...packuments.get(manifest.name)?.versions,
      [manifest.version]: { ...manifest, dist: { integrity, tarball: `${origin}/${path}` } },
    };
    packuments.set(manifest.name, { name: manifest.name, versions, 'dist-tags': { latest: manifest.version } });
  }

  const registry = {
    origin,
    requests: [] as string[],
    alterTarball: (tarball: Buffer, _path: string): Buffer | Promise<Buffer> => tarball,
    /** What is published last is the latest. */
    publishFiles: (files: Record<string, string>) => publish(() => {}, files),
    publishPi: (version: string, files?: Record<string, string>) => publish((folder) => copyPi(folder, version), files),

    /** Keeps pi's own tarball back until it is released. */
    hold() {
      const [reached, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      registry.alterTarball = (tarball, path) => {
        if (!path.startsWith(PI_PACKAGE)) return tarball;
        reached.resolve();
        return released.promise.then(() => tarball);
      };
      return { reached: reached.promise, release: released.resolve };
    },

    reset(token = REGISTRY_TOKEN) {
      registry.requests.length = 0;
      registry.alterTarball = (tarball) => tarball;
      machine.folder('user', {
        '.npmrc': `registry=${origin}/\n${origin.slice('http:'.length)}/:_authToken=${token}\n`,
      });
    },

    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  registry.reset();
  await publish((folder) => cpSync(JITI, folder, { recursive: true }));
  return registry;
}

export type Registry = Awaited<ReturnType<typeof startRegistry>>;
