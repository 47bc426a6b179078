import { type GafEntrySpec, type GafFrameSpec, writeGaf } from '../../writers/gaf.js';
import { type Ink, indexOf, TEAM_INKS } from '../palette.js';
import { paintFrame } from '../textures.js';

const SIDE = 17;
const LAST = SIDE - 1;

/** A letter F, which shows any turn or mirroring. The last column and row are red. */
function letter(paper: Ink): GafFrameSpec {
  return paintFrame(SIDE, SIDE, (x, y) => {
    if (x === LAST || y === LAST) return indexOf(['red', 10]);
    const strokeEnd = [0, 0, 13, 13, 6, 6, 6, 11, 11, 6, 6, 6, 6, 6, 0, 0][y];
    return x >= 3 && x < strokeEnd ? indexOf(['gray', 15]) : indexOf([paper[0], paper[1] - ((x + y) % 2)]);
  });
}

const checks = paintFrame(8, 8, (x, y) => indexOf((x + y) % 2 === 0 ? ['sand', 4 + x] : ['cyan', 2 + y]));

/** Quarters of index 1, black, the frame's own transparent index and white. Only the first is a hole. */
const holes = paintFrame(SIDE, SIDE, (x, y) => [1, 0, 9, 255][(x < 8 ? 0 : 1) + (y < 8 ? 0 : 2)]);

const perPlayer = (name: string, count: number): GafEntrySpec => ({
  name,
  frames: TEAM_INKS.slice(0, count).map(letter),
});

export const SCENE_TEXTURES = {
  'textures/scenes.gaf': writeGaf([
    { name: 'letter', frames: [letter(['olive', 7])] },
    { name: 'checks', frames: [checks] },
    { name: 'holes', frames: [holes] },
    perPlayer('tenframes', 10),
  ]),
  'textures/logos.gaf': writeGaf([perPlayer('badge', 10), perPlayer('nineframes', 9)]),
};
