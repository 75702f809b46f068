import { release, type } from 'node:os';
import manifest from '../../package.json' with { type: 'json' };

export function describeVersions(): string {
  const { electron, chrome, node } = process.versions;
  return `Pier ${manifest.version} (Electron ${electron}, Chromium ${chrome}, Node ${node}) on ${type()} ${release()} ${process.arch}`;
}
