import { basename, extname } from 'node:path';
import type { ModelSubject } from '../../src/assets/subject.js';
import type { Assets } from '../../src/index.js';
import {
  type Bench,
  bestWarmTimes,
  headingAt,
  inMb,
  inMs,
  printHeading,
  printRatio,
  printRow,
  verdict,
} from './bench.js';
import { bestRuns } from './child.js';

const [WIDTH, HEIGHT] = [1920, 1080];
const ARMY = 300;
const MOST_MEGABYTES = 300;
/** Time counts as in proportion to the work if it grows no more than this much faster. */
const SLACK = 1.25;

const openMaps = ({ builds, maps, game }: Bench): Assets => builds[1].library.openAssets(maps, { game: [game] });

/** The corpus's `foo`, or else the first. */
function mapIn(assets: Assets): string | undefined {
  const names = assets.list({ kind: 'map' });
  return names.find((name) => name === 'foo') ?? names[0];
}

/** Times a screenful of a map with an army on it, against the release drawing the same models, bare, one by one. */
export function benchScene(bench: Bench): void {
  const [{ library: release }, { library: current }] = bench.builds;
  const assets = openMaps(bench);
  const mobile = assets
    .list({ kind: 'unit', allLayers: true })
    .map((name) => assets.load(name, { kind: 'unit' }) as ModelSubject)
    .filter(({ traits }) => !traits.structure);
  const map = mapIn(assets);
  const field = map === undefined ? { ground: {} } : { map, mission: false };
  const drawArmy = (count: number): (() => unknown) => {
    // These two steps spread any number of units evenly over the view.
    const units = Array.from({ length: count }, (_, i) => ({
      name: mobile[i % mobile.length].name,
      x: WIDTH * ((i * 0.754878) % 1),
      z: HEIGHT * ((i * 0.56984) % 1),
      heading: headingAt(i),
      team: i % 10,
    }));
    const scene = assets.loadScene({ ...field, rect: [0, 0, WIDTH, HEIGHT], units });
    return () => current.render(scene);
  };
  const armies = [ARMY, 0, ARMY * 4].map(drawArmy);
  assets.close();

  const old = release.openAssets(bench.game);
  const models = mobile.map(({ file }) => old.load(basename(file, extname(file)), { kind: 'model' }));
  old.close();
  function drawBare(): void {
    for (let i = 0; i < ARMY; i++) release.render(models[i % models.length], { heading: headingAt(i) });
  }

  const [bare, army, empty, large] = bestWarmTimes(20, [drawBare, ...armies]);
  printHeading(`A ${WIDTH}×${HEIGHT} scene, warm`);
  printRatio(`${ARMY} mobile units, to the release's bare models`, [bare, army], 1);
  printRow('no units', '', inMs(empty));
  printRow(`${ARMY * 4} mobile units`, '', inMs(large));
  printGrowth('time of the units', (large - empty) / (army - empty), 4);
}

/** Draws a whole map to a PNG, and then a quarter of it. */
export function benchMap(bench: Bench): void {
  const [, { library, cli }] = bench.builds;
  const assets = openMaps(bench);
  const name = mapIn(assets);
  if (name === undefined) {
    assets.close();
    console.log(`\n${bench.maps} has no map to draw.`);
    return;
  }
  const { width, height } = library.render(assets.load(name, { kind: 'map' }));
  assets.close();

  const render = [cli, 'render', bench.maps, name, '--kind', 'map', '--game', bench.game, '-o', 'map.png', '--quiet'];
  const parts = [`0,0,${width >> 1},${height >> 1}`, '0,0,1,1'].map((rect) => [...render, '--rect', rect]);
  const [whole, quarter, pixel] = bestRuns(bench, 3, [render, ...parts]);
  console.log(`\nrender of the map ${name} to a PNG, the whole process`);
  const fits = verdict(inMb(MOST_MEGABYTES), whole.megabytes < MOST_MEGABYTES);
  printRow(`all ${width}×${height} pixels`, inMs(whole.milliseconds), inMb(whole.megabytes), '', fits);
  printRow('a quarter', inMs(quarter.milliseconds), inMb(quarter.megabytes));
  printRow('one pixel', inMs(pixel.milliseconds), inMb(pixel.megabytes));
  const growth = (whole.milliseconds - pixel.milliseconds) / (quarter.milliseconds - pixel.milliseconds);
  printGrowth('time of the area', growth, 4);
}

function printGrowth(what: string, growth: number, work: number): void {
  const inProportion = verdict(`about ${work} at most`, growth <= work * SLACK);
  printRow(`${what}, for ${work} times as much`, '', '', growth.toFixed(2), inProportion);
}
