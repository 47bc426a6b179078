// Times work inside a process, and prints the milliseconds. Usage: node within.mjs BUILD wall|cpu WORK ARGUMENT…
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [build, clock, name, ...args] = process.argv.slice(2);
const library = () => import(pathToFileURL(join(build, 'index.js')).href);

const WARM_UP_MS = 400;
const TIMED_MS = 300;

/** Steps by the golden angle, so that no heading comes twice. */
let step = 0;
const nextHeading = () => (step++ * 137.508) % 360;

function now() {
  // The explorer's work is done in another process.
  if (clock === 'wall' || name === 'firstPage' || name === 'redraw') return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timeOf(work) {
  const start = now();
  await work();
  return now() - start;
}

/** The best time, once V8 has had time to optimise the work. */
async function warm(work) {
  for (let spent = 0; spent < WARM_UP_MS; ) spent += await timeOf(work);
  const times = [];
  for (const end = now() + TIMED_MS; now() < end; ) times.push(await timeOf(work));
  return Math.min(...times);
}

async function exploring(source, game, work) {
  const serve = [join(build, 'cli.cjs'), 'serve', source, '--game', game, '--port', '0'];
  const server = spawn(process.execPath, serve, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [address] = await once(server.stdout, 'data');
  async function get(path) {
    const response = await fetch(new URL(path, String(address).trim()));
    if (!response.ok) throw new Error(`${path} gave status ${response.status}.`);
    await response.arrayBuffer();
  }
  try {
    return await work(get);
  } finally {
    server.kill();
  }
}

const WORKS = {
  /** For each subject. Each draw has a new heading, so that only the loaded subject is reused. */
  async subjects(source, game, kind, look) {
    const { openAssets, render } = await library();
    const assets = openAssets(source, { game: [game] });
    const subjects = assets.list({ kind }).map((each) => assets.load(each, { kind }));
    const options = JSON.parse(look);
    const time = await warm(() => {
      for (const subject of subjects) render(subject, { heading: nextHeading(), ...options });
    });
    return time / subjects.length;
  },

  async scene(file, ...layers) {
    const { openAssets, render } = await library();
    const scene = openAssets(layers[0], { game: layers.slice(1) }).load(file, { kind: 'scene' });
    return warm(() => render(scene));
  },

  /** From the start of the server until it has given all that the page asks for to show a unit. */
  async firstPage(source, game, unit) {
    // Node loads its HTTP client on first use.
    await fetch('data:,');
    const paths = ['/', '/subjects.json', ...['subject', 'view'].map((each) => `/${each}.json?name=${unit}&kind=unit`)];
    return timeOf(() =>
      exploring(source, game, async (get) => {
        for (const path of paths) await get(path);
      }),
    );
  },

  redraw: (source, game, unit) =>
    exploring(source, game, (get) =>
      warm(() => get(`/view.json?name=${unit}&kind=unit&heading=${nextHeading().toFixed(2)}`)),
    ),
};

console.log(await WORKS[name](...args));
