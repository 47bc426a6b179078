import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type Picture, rgbaOf } from '../src/formats/picture.js';
import { encodePng } from '../src/formats/png.js';
import { openStore } from '../src/host/store.js';
import { render } from '../src/library.js';
import type { Look } from '../src/look/look.js';
import { renderOutput } from '../src/output/output.js';

const GAP = 8;

const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const sample = openStore(inProject('sample'));

/** Side by side, each centred on the height of the tallest. */
function row(subjects: [name: string, look: Look][]): Picture {
  const pictures = subjects.map(([name, look]) => render(sample.load(name), look));
  const width = pictures.reduce((sum, picture) => sum + picture.width + GAP, -GAP);
  const height = Math.max(...pictures.map((picture) => picture.height));
  const pixels = new Uint8Array(width * height * 4);
  let left = 0;
  for (const picture of pictures) {
    const colors = rgbaOf(picture);
    const top = (height - picture.height) >> 1;
    for (let y = 0; y < picture.height; y++) {
      pixels.set(colors.subarray(y * picture.width * 4, (y + 1) * picture.width * 4), ((top + y) * width + left) * 4);
    }
    left += picture.width + GAP;
  }
  return { format: 'rgba', width, height, pixels, warnings: [] };
}

const showcase = (land: Look['land']): Look => ({ size: 120, view: 'showcase', land });

const [first, ...beside] = ['scout', 'tank', 'walker', 'factory'].map((name) => sample.load(name));

const files = {
  'showcase.png': encodePng(
    row([
      ['tank', showcase('desert')],
      ['walker', showcase('snow')],
      ['aircraft', showcase('grass')],
      ['factory', showcase('grass')],
      ['boat', showcase('rock')],
      ['tower', showcase('red')],
      ['radar', showcase('metal')],
    ]),
  ),
  'sizes.png': renderOutput(first, { view: 'showcase', land: 'desert', size: '880x220' }, 'png', first, beside).bytes,
  'landing.png': encodePng(render(sample.load('landing'))),
  'battle.gif': renderOutput(sample.load('battle'), { tick: 40, frames: 64, step: 2 }, 'gif').bytes,
  'walk.gif': renderOutput(
    sample.load('walker'),
    { action: 'move', tick: 24, frames: 24, heading: 150, zoom: 2 },
    'gif',
  ).bytes,
};
for (const [name, bytes] of Object.entries(files)) writeFileSync(inProject(`docs/images/${name}`), bytes);
sample.close();
