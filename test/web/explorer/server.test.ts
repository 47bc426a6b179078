import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { decodePng } from '../../../src/formats/png.js';
import { openStore } from '../../../src/host/store.js';
import { LiveSource } from '../../../src/web/explorer/explorer.js';
import { eventually } from '../../support/browser.js';
import { useCli } from '../../support/cli.js';
import { mapFiles, sampleCopy, spawnExplorer, startExplorer } from '../../support/explorer.js';
import { projectPath } from '../../support/files.js';
import { bundled } from '../support.js';

const cli = useCli();
const TANK = 'name=tank&kind=unit';

test('answers only its own page, and only to GET and HEAD', async () => {
  const { url, ask } = await startExplorer(cli, sampleCopy());
  const { port, origin } = new URL(url);
  const statusWith = async (headers: Record<string, string>) => (await ask('/subjects.json', { headers })).status;
  for (const host of ['example.test', `example.test:${port}`, `localhost.example.test:${port}`])
    expect(await statusWith({ host })).toBe(403);
  for (const other of ['http://example.test', 'null']) expect(await statusWith({ origin: other })).toBe(403);
  for (const site of ['cross-site', 'same-site']) expect(await statusWith({ 'sec-fetch-site': site })).toBe(403);
  for (const method of ['POST', 'PUT', 'DELETE', 'OPTIONS']) expect((await ask('/', { method })).status).toBe(405);

  expect(await statusWith({ host: `localhost:${port}` })).toBe(200);
  expect(await statusWith({ origin, 'sec-fetch-site': 'same-origin' })).toBe(200);
  for (const path of ['/', '/changes'])
    expect(await ask(path, { method: 'HEAD' })).toMatchObject({ status: 200, text: '' });
  const policy = (await ask('/')).headers['content-security-policy'];
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-[^ ]+'; /);
  expect(policy).not.toContain('unsafe');
});

test('refuses a bad request with a message, and goes on', async () => {
  const cwd = sampleCopy({ 'mod/objects3d/cut.3do': 'short', 'loose.json': '{}', ...mapFiles('wide', 300) });
  await cli(['render', 'mod', 'rock', '-o', 'rock.png'], { cwd });
  const { ask, child, finished } = await spawnExplorer(cli, cwd, ['mod', '--quiet']);
  const refusals: [string, number, RegExp][] = [
    ['/mod/units/tank.fbi', 404, /serves no files/],
    ['/../rock.png', 404, /serves no files/],
    ['//%zz', 404, /serves no files/],
    ['*', 400, /Ask for a path/],
    ['/picture.png?name=../objects3d/tank&kind=model', 404, /no model is named/],
    [`/picture.png?${TANK}&background=rock.png`, 400, /palette index or a colour/],
    [`/view.json?${TANK}&background=rock.PNG`, 400, /palette index or a colour/],
    ...['ground', 'backdrop', 'overlay', 'pose'].map((option): [string, number, RegExp] => [
      `/picture.png?${TANK}&view=showcase&${option}=rock.png`,
      400,
      /cannot name a file/,
    ]),
    ['/view.json?name=loose.json&kind=scene', 400, /cannot name a file/],
    ['/subject.json?name=loose.json&kind=scene', 400, /cannot name a file/],
    ['/picture.png?name=wide&kind=map', 400, /limit of 4,096/],
    ['/part.json?name=wide&kind=map&area=0,0,5000,5000&shrink=1', 400, /limit of 4,096/],
    ['/part.json?name=wide&kind=map&area=0,0,9,9&shrink=0', 400, /shrink must be/],
    [`/part.json?${TANK}&area=0,0,9,9&shrink=1`, 400, /for a map or scene/],
    [`/view.json?${TANK}&team=11`, 400, /^Team must be/],
    [`/view.json?${TANK}&size=300&samples=9`, 400, /^Size 300 with Samples 9 is too large/],
    [`/picture.png?${TANK}&size=4096&samples=1`, 400, /limit of 2,048/],
    [`/picture.png?${TANK}&size=512&samples=16`, 400, /limit of 2,048/],
    ['/picture.png?name=factory&kind=unit&zoom=64', 400, /limit of 4,096/],
    [`/picture.png?${TANK}&tick=100000`, 400, /limit of 18,000/],
    [`/picture.png?${TANK}&frames=4000`, 400, /one frame at a time/],
    [`/picture.png?${TANK}&directions=8&sheet=true`, 400, /one frame at a time/],
    [`/picture.png?${TANK}&team=11`, 400, /from 0 to 9/],
    [`/picture.png?${TANK}&heeding=1`, 400, /Did you mean heading/],
    [`/picture.png?${TANK}&__proto__=1`, 400, /Unknown option/],
    ['/picture.png?name=tank&kind=boat', 400, /no kind "boat"/],
    ['/picture.png', 400, /The name/],
    ['/picture.png?name=cut&kind=model', 422, /cut\.3do/],
    ['/subject.json?name=tnak&kind=unit', 404, /no unit is named/],
    [`/pixel.json?${TANK}&x=1.5&y=2`, 400, /x must be a whole number/],
    [`/texture.png?${TANK}&texture=../rock&frame=0`, 404, /no frame 0/],
  ];
  for (const [path, status, message] of refusals) {
    const answer = await ask(path);
    expect([path, answer.status, answer.headers['content-type']]).toEqual([path, status, 'text/plain; charset=utf-8']);
    expect(answer.text).toMatch(message);
  }
  expect((await ask(`/picture.png?${TANK}`)).status).toBe(200);
  child.kill();
  expect((await finished).stderr).toBe('');
});

test('lists every kind, and describes a subject', async () => {
  const { ask, json } = await startExplorer(cli, sampleCopy(mapFiles('wide', 16)));
  const { subjects } = await json('/subjects.json');
  const kinds = new Set(subjects.map(({ kind }: { kind: string }) => kind));
  expect([...kinds]).toEqual(expect.arrayContaining(['unit', 'feature', 'weapon', 'model', 'map']));
  const { pieces, textures } = await json(`/subject.json?${TANK}`);
  expect(pieces).toContainEqual(expect.objectContaining({ id: 'turret', depth: expect.any(Number) }));
  const [{ name, width, height, file }] = textures;
  expect(file).toMatch(/\.gaf$/);
  expect(decodePng((await ask(`/texture.png?${TANK}&texture=${name}&frame=0`)).bytes)).toMatchObject({ width, height });
});

test('lights just the pixels that the readout gives to a piece', async () => {
  const { json } = await startExplorer(cli, sampleCopy());
  const { light, box } = await json(`/view.json?${TANK}&piece=turret`);
  const { pixels } = decodePng(Buffer.from(light.png, 'base64'));
  const x = box.width >> 1;
  const column = { lit: [] as boolean[], named: [] as boolean[] };
  for (let y = 0; y < box.height; y++) {
    column.lit.push(pixels[(y * box.width + x) * 4] === 255);
    column.named.push((await json(`/pixel.json?${TANK}&x=${x}&y=${y}`)).notes[0].startsWith('turret,'));
  }
  expect(column.lit).toEqual(column.named);
  expect(new Set(column.lit).size).toBe(2);
});

test('paints a part of a scene as the whole view has it', async () => {
  const units = [40, 52, 64].map((z) => ({ name: 'tank', x: 60 + z / 4, z }));
  const cwd = sampleCopy({ ...mapFiles('wide', 20), 'mod/scenes/row.json': JSON.stringify({ map: 'wide', units }) });
  const { ask, json } = await startExplorer(cli, cwd);
  const whole = decodePng((await ask('/picture.png?name=row&kind=scene')).bytes);
  const { png } = await json('/part.json?name=row&kind=scene&area=81,53,20,9&shrink=1');
  const expected = new Uint8Array(20 * 9).map(
    (_, at) => whole.pixels[(53 + Math.floor(at / 20)) * whole.width + 81 + (at % 20)],
  );
  expect([...decodePng(Buffer.from(png, 'base64')).pixels]).toEqual([...expected]);
});

test('does not draw what is no longer waited for', async () => {
  const { ExplorerServer } = await bundled<typeof import('../../../src/web/explorer/server.js')>('explorer', 'server');
  const drawn: string[] = [];
  const source = new LiveSource('sample', async () => () => openStore(projectPath('sample')));
  const startingLook = ({ name }: { name: string }) => {
    drawn.push(name);
    // These are given up while the first is being drawn.
    for (const each of abandoned) each.destroy();
    return {};
  };
  const explorer = { source, kind: undefined, allLayers: false, rules: {}, startingLook, commandFor: () => '' };
  const server = new ExplorerServer(explorer, () => {});
  onTestFinished(() => server.close());
  const url = await server.listen(0);
  const abandoned = Array.from({ length: 8 }, () =>
    request(`${url}picture.png?name=boat&kind=unit`, { agent: false })
      .on('error', () => {})
      .end(),
  );
  await eventually(() => drawn).toContain('boat');
  await fetch(`${url}picture.png?${TANK}`);
  expect(drawn).toEqual(['boat', 'tank']);
});
