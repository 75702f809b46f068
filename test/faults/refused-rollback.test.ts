import { mkdtempSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskWatch } from '../../electron/home/disk-watch.ts';
import { Home } from '../../electron/home/home.ts';
import { Transaction } from '../../electron/imports/transaction.ts';
import { Signal } from '../../electron/platform/signal.ts';
import { AgreedReferences } from '../../electron/secrets/agreed-references.ts';
import { canMount, NEEDS_MOUNT, ScratchDisk } from './scratch-disk.ts';

test.runIf(canMount)(
  `an import that the disk will not take back is taken back once it is mended (${NEEDS_MOUNT})`,
  async ({ onTestFinished }) => {
    const disk = new ScratchDisk(mkdtempSync(join(tmpdir(), 'pier-test-')));
    onTestFinished(() => {
      disk.remove();
      rmdirSync(disk.path);
    });
    const home = new Home(disk.path);
    const store = { changed: new Signal() };
    const parts = {
      ...{ home, disk: new DiskWatch(home.path), log() {}, gateways: store, profiles: store, trust: store },
      keychain: { remove: async () => [] },
      secrets: { agreed: new AgreedReferences(home) },
    };
    const path = join(home.path, 'file');
    writeFileSync(path, 'before');
    // Between the last write and the mark that it is done: too narrow a point to meet from outside the app.
    const finish = { touches: () => [], run: async () => disk.makeReadOnly() };
    const work = { writes: [{ path, content: 'imported' }], keys: new Map(), retired: [], agreements: [], finish };

    await expect(Transaction.run(parts, work)).rejects.toThrow('is read-only');
    expect(readFileSync(path, 'utf8')).toBe('imported');
    disk.mend();
    await expect.poll(() => readdirSync(join(home.bundles, '.undo'))).toEqual([]);
    expect(readFileSync(path, 'utf8')).toBe('before');
  },
);
