// Installs the package outside the checkout, from `npm pack` and from a git URL, and uses it as a user would.
// The git install takes the last commit, and both need the npm registry.
import assert from 'node:assert/strict';
import { execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The bundles, the sample and the docs' pictures. A stray folder would pass it. */
const MOST_PACKED_BYTES = 7_000_000;
const MOD = 'ta-raster-demo/mod';
/** The major versions that the lockfile does not have. */
const OTHER_VITESTS = ['vitest@3.2.7', 'vitest@5.1.2'];

const root = fileURLToPath(new URL('..', import.meta.url));
const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'ta-raster-package-'));

/** At the lockfile's version, so that a new release of another's tool cannot fail this. */
const locked = (tool: string): string => `${tool}@${packages[`node_modules/${tool}`].version}`;

function run(command: string, cwd: string): string {
  console.log(`  ${command}`);
  return execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

function pack(): string {
  const [{ filename, size, files }] = Object.values<{ filename: string; size: number; files: { path: string }[] }>(
    JSON.parse(run(`npm pack --json --foreground-scripts=false --pack-destination "${scratch}"`, root)),
  );
  const shipped = /^(dist\/|docs\/|sample\/|(package\.json|(scene\.)?schema\.json|README\.md|LICENSE)$)/;
  assert.deepEqual(
    files.filter(({ path }) => !shipped.test(path)),
    [],
  );
  assert.ok(size < MOST_PACKED_BYTES, `The package has ${size} bytes.`);
  console.log(`  ${files.length} files, ${Math.round(size / 1000)} kB`);
  return join(scratch, filename);
}

async function tryInstall(name: string, specifier: string): Promise<void> {
  console.log(`From ${name}:`);
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  run(`npm install --allow-git=all "${specifier}"`, project);
  assert.ok(!existsSync(join(project, 'node_modules/vitest')), 'vitest must be optional.');

  run('npx ta-raster demo', project);
  assert.match(readFileSync(join(project, 'ta-raster-demo/index.html'), 'utf8'), /walker/);
  run(`npx ta-raster render ${MOD} tank -o golden/tank.png`, project);
  const { results } = JSON.parse(run(`npx ta-raster batch ${MOD} -o pictures --jobs 2 --json`, project));
  assert.equal(readdirSync(join(project, 'pictures')).length, results.length);
  assert.deepEqual(readFileSync(join(project, 'pictures/tank.png')), readFileSync(join(project, 'golden/tank.png')));
  run('npx ta-raster conform --export suite', project);
  run('npx ta-raster conform --actual suite/expected --strict', project);
  await tryServe(project);

  cpSync(fileURLToPath(new URL('try-package', import.meta.url)), project, { recursive: true });
  run('node library.mjs', project);
  const tools = ['esbuild', 'vitest', 'vite', 'rolldown', 'typescript', '@types/node'].map(locked);
  run(`npm install ${tools.join(' ')}`, project);
  // A bundler for browsers stops at any import of Node's.
  writeFileSync(join(project, 'page.js'), "export * from 'ta-raster/browser';");
  run('npx esbuild page.js --bundle --platform=browser --format=esm --outfile=page.bundle.js', project);
  run('npx tsc --noEmit --strict --skipLibCheck --module nodenext matcher.test.ts', project);
  run('npx tsc --noEmit --strict --module nodenext node_modules/ta-raster/dist/types/index.d.ts', project);
  run('npx vitest run', project);
}

/** Without skipLibCheck, which would hide a clash with vitest's declarations. Faults within those are not ours. */
function tryTypes(vitest: string, tarball: string): void {
  console.log(`With ${vitest}:`);
  const project = join(scratch, vitest);
  cpSync(fileURLToPath(new URL('try-package/types', import.meta.url)), project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(`npm install ${vitest} ${locked('typescript')} "${tarball}"`, project);
  const { stdout } = spawnSync('npx tsc --listFiles --pretty false', { cwd: project, shell: true, encoding: 'utf8' });
  assert.match(stdout, /ta-raster\/dist\/types\/vitest\.d\.ts$/m);
  assert.deepEqual(stdout.match(/^(use\.mts|node_modules\/ta-raster\/).*error TS.*/gm), null);
}

async function tryServe(project: string): Promise<void> {
  console.log(`  ta-raster serve ${MOD}`);
  const args = ['node_modules/ta-raster/dist/cli.cjs', 'serve', MOD, '--port', '0'];
  const server = spawn(process.execPath, args, { cwd: project, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(server, 'exit');
  try {
    const [printed] = await Promise.race([once(server.stdout, 'data'), ended]);
    const address = /http:\/\/(127\.0\.0\.1|localhost)\S*/.exec(String(printed))?.[0];
    assert.ok(address, 'serve printed no address.');
    const page = await fetch(address);
    assert.equal(page.status, 200);
    assert.match(await page.text(), /<script/);
  } finally {
    server.kill();
    await ended;
  }
}

try {
  const tarball = pack();
  await tryInstall('tarball', tarball);
  for (const vitest of [locked('vitest'), ...OTHER_VITESTS]) tryTypes(vitest, tarball);
  await tryInstall('git', `git+${pathToFileURL(root).href}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
