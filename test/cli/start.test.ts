import { execFileSync } from 'node:child_process';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOfBundle } from '../support/build.js';
import { tempFolder } from '../support/files.js';

const PROBE = `process.on('exit', () => console.log(require(process.argv[1]).script.cachedDataRejected));`;

function start(folder: string) {
  const probe = join(tempFolder({ 'probe.cjs': PROBE }), 'probe.cjs');
  return execFileSync(process.execPath, ['--require', probe, join(folder, 'cli.cjs'), '--version'], {
    encoding: 'utf8',
  });
}

test('the command line starts from saved bytecode, and from its source if that is damaged', async () => {
  const folder = await copyOfBundle();
  expect(start(folder)).toMatch(/^\d+\.\d+\.\d+\nfalse\n$/);
  truncateSync(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.bytecode')),
    ),
    1000,
  );
  expect(start(folder)).toMatch(/^\d+\.\d+\.\d+\ntrue\n$/);
});
