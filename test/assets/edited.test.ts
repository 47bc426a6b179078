import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../../src/host/store.js';
import { projectPath, tempFolder } from '../support/files.js';

test('a unit file that is edited between listing and loading is read as it is now', () => {
  const unit = (title: string) => `[UNITINFO] { UnitName=tank; Name=${title}; }`;
  const mod = tempFolder({
    'units/tank.fbi': unit('Old'),
    'objects3d/tank.3do': readFileSync(projectPath('sample/objects3d/missile.3do')),
  });
  const store = openStore(mod);
  expect(store.list()).toEqual(['tank']);
  writeFileSync(join(mod, 'units/tank.fbi'), unit('New'));
  expect(store.load('tank').title).toBe('New');
  store.close();
});
