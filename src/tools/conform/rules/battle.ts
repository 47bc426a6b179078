// What a battle adds to a frame: projectiles, explosions, debris, particles and fire.

import type { Scene } from '../../../formats/scene.js';
import { BLUE, GROUND, RED, type Rule } from '../art.js';
import { ART, blast, dot, loose, puff, ray, SHELL_COLORS, shot, staged } from './effect-scenes.js';
import { feature, HILL, unit } from './scenes.js';

const WIDE = { rect: [0, 0, 160, 64] };
const MOSAIC = [feature('mosaic', 1, 1)];
const SWATCHES = { features: [feature('swatches', 1, 0)] };
const HIGH = { y: 24 };
const PLANE = { flying: true, y: 4 };

/** A quarter of a pixel inside, where no rounding of a shard's middle can move it. */
const shard = (x: number, z: number, bank = '0x0000'): NonNullable<Scene['debris']>[number] =>
  loose('hatch', x + 0.25, z + 0.25, { y: 0.75, face: 1, bank });

const shells = (colors: number[]): Partial<Scene> => ({
  ...WIDE,
  projectiles: colors.map((color, at) => shot(`shell-${color}`, 20 + 30 * at, 40, HIGH)),
});

const shrubs = (name: string, key: string, ...ticks: number[]): Partial<Scene> => ({
  ...WIDE,
  tick: 45,
  features: ticks.map((tick, at) => ({ ...feature(name, 1 + 2 * at, 1), [key]: tick })),
});

export const BATTLE_RULES: Rule[] = [
  {
    name: 'laser',
    known: 'published',
    statement:
      "rendertype=0 is a line from the head's pen to the tail's, in the weapon's color. A point's pen is (floor(x), floor(z) - (floor(y) >> 1)), and a line has both its ends.",
    cases: [
      staged({
        projectiles: [
          shot('beam', 80.75, 30.75, { y: 21, tail: [10, 8, 12] }),
          ray('beam', 70, 28, 60, 58),
          ray('beam', 40, 36, 8, 52),
        ],
      }),
    ],
  },
  {
    name: 'interface-colors',
    known: 'published',
    statement:
      "A laser's or lightning's color is an entry of GUIPAL.PAL, not a palette index. It becomes the first index with the least sum of differences in R, G and B.",
    needs: ['laser'],
    cases: [staged({ projectiles: [ray('pink-beam', 10, 20, 80, 40)] })],
  },
  {
    name: 'laser-glow',
    known: 'published',
    statement:
      'A color2 other than 0 is drawn first. If the line is wider than high, it lies one pixel above. Otherwise it runs from one pixel left of the upper end to one pixel right of the lower.',
    needs: ['laser'],
    cases: [
      staged({ projectiles: [ray('glowing-beam', 10, 10, 80, 24), ray('glowing-beam', 80, 40, 10, 54)] }),
      {
        name: 'steep',
        ...staged({ projectiles: [ray('glowing-beam', 10, 8, 24, 56), ray('glowing-beam', 34, 56, 44, 8)] }),
      },
      { name: 'diagonal', ...staged({ projectiles: [ray('glowing-beam', 20, 10, 60, 50)] }) },
    ],
  },
  {
    name: 'line-cutting',
    known: 'published',
    statement:
      "An end outside the view is first moved along the line onto the view's left, top, right and bottom edge in turn, with a truncating division. The line is drawn between the new ends, which can shift it.",
    needs: ['laser'],
    cases: [
      staged({ projectiles: [ray('beam', -35, 3, 60, 24), ray('beam', 20, 40, 151, 59)] }),
      { name: 'corners', ...staged({ projectiles: [ray('beam', -41, -37, 130, 95), ray('beam', 11, 99, 83, -29)] }) },
    ],
  },
  {
    name: 'shell',
    known: 'published',
    statement:
      'rendertype=4 copies a sprite of fx.gaf to its pen. Its shadow is first blended onto the ground beneath, as that of types 1, 3 and 6 is.',
    needs: ['sprite-blending'],
    cases: [staged({ projectiles: [shot('shell-0', 40, 44, HIGH)] })],
  },
  {
    name: 'shell-sprites',
    known: 'published',
    statement: "A shell's color of 0 to 4 picks cannonshell, plasmasm, plasmamd, ultrashell, or plasmasm again.",
    needs: ['shell'],
    cases: [staged(shells(SHELL_COLORS.slice(0, 5)))],
  },
  {
    name: 'shell-frames',
    known: 'published',
    statement: "A shell's frame is its age modulo the number of frames. The frames' delays do not count.",
    needs: ['shell'],
    cases: [staged({ projectiles: [1, 2, 4].map((age, at) => shot('shell-0', 20 + 28 * at, 44, { ...HIGH, age })) })],
  },
  {
    name: 'unknown-shells',
    known: 'published',
    statement: 'A shell whose color is 5 to 254 has only its shadow, and with 255 it has nothing.',
    needs: ['shell'],
    cases: [staged(shells(SHELL_COLORS.slice(5)))],
  },
  {
    name: 'unknown-projectiles',
    known: 'published',
    statement: 'A rendertype above 7 draws nothing.',
    needs: ['laser'],
    cases: [staged({ projectiles: [ray('beam', 10, 20, 80, 20), ray('type-8', 10, 40, 80, 40)] })],
  },
  {
    name: 'shadow-ground',
    known: 'published',
    statement:
      "A projectile's shadow lies at the mean of the highest and the lowest corner of the cell beneath it, wherever in the cell it is.",
    needs: ['shell', 'terrain'],
    cases: [
      staged(
        {
          rect: [32, 32, 96, 64],
          projectiles: [shot('shell-0', 50, 82, { y: 70 }), shot('shell-0', 78, 110, { y: 120 })],
        },
        { height: (i, j) => (i === 4 && j === 6 ? 60 : HILL(i, j) >> 2) },
      ),
    ],
  },
  {
    name: 'flame',
    known: 'published',
    statement:
      'rendertype=5 blends frame n - left * n / life of flamestream, which has n frames. life is weapontimer * 30. Past the last frame nothing shows, and there is no shadow.',
    needs: ['sprite-blending'],
    cases: [
      staged({
        ...WIDE,
        projectiles: [30, 29, 15, 6, 5].map((left, at) => shot('flamer', 16 + 30 * at, 44, { ...HIGH, left })),
      }),
    ],
  },
  {
    name: 'lens',
    known: 'published',
    statement:
      'With rendertype=2, each pixel at a distance d under 5 from the pen takes the colour that was at its offset divided by (11 - d) / 8, truncated.',
    needs: ['sprite-position'],
    cases: [staged({ features: MOSAIC, projectiles: [shot('mind-gun', 44, 36)] })],
  },
  {
    name: 'shot-position',
    known: 'published',
    statement: "A projectile's position is added to its model's vertices before anything is floored or halved.",
    needs: ['projectile', 'direct-position', 'shell'],
    cases: [staged({ projectiles: [shot('bomb', 30.75, 40.75, HIGH), shot('bomb', 60, 40, { y: 25 })] })],
  },
  {
    name: 'missile-motor',
    known: 'published',
    statement: "A missile's child is drawn only while it has ticks left to live.",
    needs: ['missile', 'shell'],
    cases: [
      staged({
        projectiles: [1, 0].map((left, at) =>
          shot('rocket', 30 + 30 * at, 48, { y: 48, left, heading: '0x8000', pitch: '0x8000' }),
        ),
      }),
    ],
  },
  {
    name: 'projectile-order',
    known: 'published',
    statement:
      'Projectiles are drawn after all that is on the ground, and before flying units. The oldest comes first, and each comes just after its own shadow.',
    needs: ['shell'],
    cases: [
      staged({ projectiles: [shot('shell-0', 40, 44, HIGH), shot('shell-0', 42, 32, { y: 10 })] }),
      {
        name: 'units',
        ...staged({
          units: [unit('red-unit', 24, 40), unit('blue-unit', 68, 22, PLANE)],
          projectiles: [shot('shell-0', 24, 44, HIGH), shot('shell-0', 56, 32, HIGH)],
        }),
        needs: ['flying-order'],
      },
    ],
  },
  {
    name: 'lightning',
    known: 'published',
    statement:
      'rendertype=7 is two strands in color, from the tail in steps of 5 pixels. Each later point is moved by R(11) - 5 pixels in x, y and z. Here the random numbers start from 1, and run on through all bolts.',
    needs: ['laser', 'projectile-order'],
    cases: [staged({ projectiles: [ray('bolt', 12, 18, 80, 20), shot('bolt', 20, 54, { y: 16, tail: [78, 4, 46] })] })],
  },
  {
    name: 'stray-lens',
    known: 'published',
    statement: "If a lens's pen is outside the view, neither it nor any later projectile is drawn.",
    needs: ['laser', 'projectile-order'],
    cases: [
      staged({ projectiles: [ray('beam', 10, 20, 80, 20), shot('mind-gun', 96, 30), ray('beam', 10, 40, 80, 40)] }),
    ],
  },
  {
    name: 'explosion',
    known: 'published',
    statement: "An explosion's art is copied to its pen, not blended.",
    needs: ['sprite-position'],
    cases: [staged({ explosions: [blast(40, 44, { ...ART, ...HIGH })] })],
  },
  {
    name: 'explosion-frames',
    known: 'published',
    statement: 'The art shows the frame that runs at the tick of its age. It never loops, whatever its file says.',
    needs: ['explosion'],
    cases: [
      staged({ ...WIDE, explosions: [9, 10, 29, 30].map((age, at) => blast(20 + 40 * at, 32, { ...ART, age })) }),
    ],
  },
  {
    name: 'flash',
    known: 'published',
    statement:
      "A flash lightens the screen through PALETTE.LHT, by a row that falls with the distance from its pen, a third faster down than across, and that has noise. Here the noise's random numbers start from 1.",
    cases: [staged({ explosions: [blast(48, 32, { flash: 0 })] })],
  },
  {
    name: 'flash-frames',
    known: 'published',
    statement:
      'A flash shows frame age / 2 of its set, until they run out. Set 0 has 12 frames of side 64 - 4k, set 1 has 15 of 128 - 7k, and set 2 has 15 of 200 - 11k.',
    needs: ['flash'],
    cases: [
      staged({
        ...WIDE,
        explosions: [2, 11, 23, 24].map((age, at) => blast([32, 88, 124, 148][at], 32, { flash: 0, age })),
      }),
      {
        name: 'sets',
        ...staged({ ...WIDE, explosions: [1, 2].map((flash) => blast(72 * flash - 32, 32, { flash, age: 25 })) }),
      },
    ],
  },
  {
    name: 'computed-lights',
    known: 'published',
    statement:
      'Without PALETTE.LHT, LHT[r][c] is the colour nearest to c times 1 + r / 30, each channel truncated and at most 255.',
    needs: ['flash', 'sprite-position'],
    cases: [{ ...staged({ ...SWATCHES, explosions: [blast(48, 32, { flash: 0 })] }), without: 'palettes/PALETTE.LHT' }],
  },
  {
    name: 'weapon-explosion',
    known: 'published',
    statement: 'A weapon that hits land shows the entry explosionart of its explosiongaf, with a flash of set 0.',
    needs: ['explosion', 'flash'],
    cases: [staged({ explosions: [blast(48, 32, { weapon: 'grenade' })] })],
  },
  {
    name: 'debris',
    known: 'published',
    statement:
      "Debris is one piece, without its offset and its children, turned by its three angles and drawn straight to the screen. Team textures show its owner's colour.",
    cases: [
      staged({ debris: [loose('arm', 40, 44, HIGH)] }),
      {
        name: 'turned',
        ...staged({ debris: [loose('arm', 48.25, 32.25, { y: 0.25, heading: '0x4000', bank: '0x1000' })] }),
        needs: ['rotation-order', 'direct-position', 'whole-polygons'],
      },
      { name: 'team', ...staged({ debris: [loose('badge', 48, 32, { team: 3 })] }), needs: ['team-colors'] },
    ],
  },
  {
    name: 'shards',
    known: 'published',
    statement:
      "A shard is a slab one pixel thick, made inward from one textured quad and centred on its position. All six faces have the quad's texture.",
    needs: ['debris', 'texture-mapping', 'direct-position'],
    cases: [
      staged({ debris: [shard(48, 32)] }),
      {
        name: 'back',
        ...staged({ debris: [shard(30, 32, '0x8000'), shard(60, 32, '0x4000')] }),
        needs: ['pitch-and-bank'],
      },
    ],
  },
  {
    name: 'explosion-window',
    known: 'published',
    statement:
      'An explosion or a piece of debris is drawn only if its own pen is in the view, even if a part would show.',
    cases: [
      {
        ...staged({ explosions: [blast(0, 16, ART), blast(-1, 48, ART), blast(95, 16, ART), blast(96, 48, ART)] }),
        needs: ['explosion'],
      },
      { name: 'debris', ...staged({ debris: [loose('arm', 24, 0), loose('arm', 64, -1)] }), needs: ['debris'] },
    ],
  },
  {
    name: 'explosion-order',
    known: 'published',
    statement: 'Debris is drawn first, then all flashes, and then shards and the art of explosions, oldest first.',
    needs: ['flash'],
    cases: [
      {
        ...staged({
          explosions: [blast(42, 30, { ...ART, flash: 0, age: 3 }), blast(52, 34, { art: 'plasmamd', flash: 0 })],
        }),
        needs: ['explosion', 'flash-frames'],
      },
      {
        name: 'debris',
        ...staged({ explosions: [blast(48, 32, { flash: 0 })], debris: [loose('arm', 38, 32), shard(62, 32)] }),
        needs: ['shards'],
      },
    ],
  },
  {
    name: 'dots',
    known: 'seen',
    statement:
      'A particle of spray, of a wake or of bubbles is a solid square of 2 by 2, with its top left at its pen.',
    cases: [
      staged({
        rect: [0, 0, 32, 24],
        particles: [dot('spray', 6.75, 14.75, 0xa1, 11), dot('wake', 14, 12, 0x61), dot('bubbles', 22, 16, 0x67)],
      }),
    ],
  },
  {
    name: 'particle-sprites',
    known: 'seen',
    statement:
      'Smoke and steam are frames of smoke 1, black smoke of smoke 2, and thrust and flickers of flamestream. All go to their pen as ALP[pixel][screen].',
    needs: ['sprite-blending'],
    cases: [
      staged({
        ...WIDE,
        particles: ['grey-puff', 'black-puff', 'steam', 'thrust', 'flicker'].map((kind, at) =>
          puff(kind, 16 + 30 * at, 40, at, 16),
        ),
      }),
    ],
  },
  {
    name: 'particle-layers',
    known: 'published',
    statement:
      'Wakes lie under low features, and steam over those but under units. The smoke of fires and then spray lie over units, but under projectiles. Thrust and bubbles lie over explosions, but under flying units. All other smoke lies over everything, health bars too.',
    needs: ['dots', 'particle-sprites'],
    cases: [
      {
        ...staged({
          features: [feature('cyan-grass', 1, 1)],
          units: [unit('red-unit', 50, 24)],
          particles: [dot('wake', 11, 20, BLUE), puff('steam', 37, 24, 3)],
        }),
        needs: ['unit-position'],
      },
      {
        name: 'spray',
        ...staged({
          units: [unit('red-unit', 40, 32)],
          particles: [dot('spray', 44, 30, BLUE), dot('spray', 48, 34, GROUND), puff('burning', 48, 32, 3)],
          projectiles: [ray('beam', 10, 30, 80, 30)],
        }),
        needs: ['laser', 'unit-position', 'projectile-order'],
      },
      {
        name: 'thrust',
        ...staged({
          units: [unit('blue-unit', 60, 30, { ...PLANE, health: 100 })],
          explosions: [blast(34, 28, ART)],
          particles: [puff('thrust', 44, 28, 4), dot('bubbles', 32, 32, RED), puff('grey-puff', 66, 38, 2)],
        }),
        needs: ['explosion', 'health-bar', 'flying-order'],
      },
    ],
  },
  {
    name: 'burning',
    known: 'published',
    statement:
      'A burning sprite shows seqnameburnshad and then seqnameburn in place of its own entries. They run from the tick at which it caught fire, and both are copied, whatever shadtrans and animtrans say.',
    needs: ['sprite-position'],
    cases: [
      staged(shrubs('shrub', 'burning', 45, 35, 16)),
      { name: 'solid', ...staged(shrubs('misty-shrub', 'burning', 30)) },
    ],
  },
  {
    name: 'burnt-features',
    known: 'published',
    statement: 'A fire does not loop. After its last frame, featureburnt stands there, if there is one.',
    needs: ['burning'],
    cases: [staged(shrubs('shrub', 'burning', 15, 0))],
  },
  {
    name: 'dying-features',
    known: 'published',
    statement:
      'A sprite that is destroyed plays seqnamedie in the same way, and one that is reclaimed seqnamereclamate.',
    needs: ['burning'],
    cases: [
      staged(shrubs('shrub', 'dying', 45, 20)),
      { name: 'reclaimed', ...staged(shrubs('shrub', 'reclaimed', 45, 20)) },
    ],
  },
];
