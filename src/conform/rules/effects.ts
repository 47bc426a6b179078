// What is done to a unit's image: water, cloak, shadows, construction and cargo. And projectiles, which have no image.

import type { Look } from '../../render/look.js';
import {
  BLUE,
  before,
  type CaseDesign,
  CYAN,
  type Design,
  type Face,
  type Fields,
  GROUND,
  letter,
  MARK,
  type Part,
  part,
  RED,
  type Rule,
  SHADED,
  STRUCTURE,
  SWATCHES,
  shape,
  slope,
  tile,
  YELLOW,
} from '../art.js';
import { roof } from './structures.js';

const unit = (fields: Fields, look: Look, faces: readonly Face[], ...children: Part[]): Design => ({
  ...shape(faces, ...children),
  unit: fields,
  look,
});

const CLOAK = { cloaked: true, background: GROUND };
const SHADOW = { shadow: true, background: GROUND };
const BLOCK = tile(RED, 0, 0, 16);
const HIGH = [tile(RED, 0, 0, 16, 16, 18), tile(BLUE, 20, 0, 8, 8, 35)];
/** Each lies in the other's slanted shadow, so that a renderer that darkens twice shows it. */
const TIERS = [tile(RED, 0, 0, 16, 16, 34), tile(BLUE, 0, -16, 8, 8, 91)];
const LIVE = part('live', [tile(BLUE, 0, 24, 16)], { live: true });
/** Bars one above the other, so that the shadow of each shows. */
const steps = (...heights: number[]): Face[] => heights.map((height, i) => tile(RED, 0, i * 8, 16, 6, height));

const building = (built: number, tick: number, faces: readonly Face[]): Design =>
  unit(STRUCTURE, { built, tick }, faces);
const ALL_KEYS = [slope(SHADED, 0, 0, 8, -48, 200)];

function factory(fields: Fields, faces: Face[], pad: Partial<Part>, name: string, product: Face[]): Design {
  return {
    ...unit({ ...STRUCTURE, ...fields }, { product: name }, faces, part('pad', [], pad)),
    pad: 'pad',
    props: { [name]: unit({}, {}, product) },
  };
}

const PRODUCT = [tile(BLUE, 0, 0, 32, 8, 2)];
const YARD = [tile(RED, 8, -4, 8, 24, 7), tile(YELLOW, 24, -4, 8, 24, 11)];
const PAD = { offset: [4, 8, 10] } as const;
const ASKEW = { heading: '0x5000', pitch: '0x1000', bank: '0x0800' };

const missile = (fields: Fields, look: Look, flame: Face[]): CaseDesign => ({
  ...shape(before(letter(), [0x8000, 0x8000, 0]), part('flame', flame, { offset: [20, 0, 20] }), part('fin', [MARK])),
  weapon: { rendertype: 1, ...fields },
  look,
});
const FLAME = [tile(CYAN, 4, 28, 12, 6)];

export const EFFECT_RULES: Rule[] = [
  {
    name: 'waterline',
    known: 'published',
    statement:
      'At a depth under water, each pixel whose key is at most depth + 50 becomes the palette colour nearest to (R >> 1, G >> 1, (B >> 1) + 50).',
    needs: ['height-key'],
    cases: [unit({}, { submerged: 10 }, steps(0, 10, 11, 20))],
  },
  {
    name: 'nearest-color',
    known: 'published',
    statement:
      'For the water table, and for a missing SHD or ALP, the nearest colour is sought only among entries whose R + G + B is within 40 of the wanted sum. The least squared distance wins.',
    needs: ['waterline'],
    cases: [unit({}, { submerged: 10 }, SWATCHES)],
  },
  {
    name: 'digger',
    known: 'published',
    statement: "A Digger's key is Y + 125, and it loses each pixel whose key is 125 or less.",
    needs: ['height-key'],
    cases: [
      unit({ Digger: 1 }, {}, [tile(BLUE, -8, 0, 4, 32, 8), ...steps(-8, 0, 1, 8)]),
      { name: 'wrap', ...unit({ Digger: 1 }, {}, steps(130, 131, -125, -126)), needs: ['key-wrap'] },
    ],
  },
  {
    name: 'cloak',
    known: 'published',
    statement:
      "Each pixel of a cloaked unit's image goes to the screen as ALP[pixel][screen]. What is drawn straight to the screen stays solid.",
    cases: [
      unit({}, CLOAK, letter()),
      { name: 'overlap', ...unit({}, CLOAK, [BLOCK, tile(BLUE, 8, 8, 16, 16, 4)]), needs: ['height-key'] },
      { name: 'direct', ...unit({ ZBuffer: 0 }, CLOAK, [BLOCK], LIVE), needs: ['direct-pieces'] },
    ],
  },
  {
    name: 'shadow',
    known: 'seen',
    statement:
      'A shadow lies 5 pixels to the right of its unit. It is drawn first, and turns each pixel under it into ALP[0][screen].',
    cases: [{ ...unit({}, SHADOW, [BLOCK]), mistakes: { 'drawing no shadow': shape([BLOCK]) } }],
  },
  {
    name: 'silhouette-shadow',
    known: 'seen',
    statement: "A mobile unit's shadow has the outline of its cached image. Live pieces cast none.",
    needs: ['shadow'],
    cases: [
      { ...unit({}, SHADOW, HIGH), mistakes: { "a structure's slanted shadow": unit(STRUCTURE, SHADOW, HIGH) } },
      { name: 'live', ...unit({}, SHADOW, [BLOCK], LIVE), needs: ['live-pieces'] },
    ],
  },
  {
    name: 'shadow-altitude',
    known: 'published',
    statement: "A shadow stays on the ground, so it lies lower on the screen by half of its unit's altitude.",
    needs: ['silhouette-shadow'],
    cases: [unit({}, { ...SHADOW, altitude: 24 }, [BLOCK])],
  },
  {
    name: 'no-shadow',
    known: 'published',
    statement: 'A unit with NoShadow casts no shadow, and nor does a mobile unit with Floater or CanHover.',
    cases: [
      unit({ NoShadow: 1 }, SHADOW, [BLOCK]),
      { name: 'floater', ...unit({ Floater: 1 }, SHADOW, [BLOCK]) },
      { name: 'hover', ...unit({ CanHover: 1 }, SHADOW, [BLOCK]) },
    ],
  },
  {
    name: 'slanted-shadow',
    known: 'seen',
    statement:
      "A structure's shadow is a mask of its cached faces, with corners at (X + (Y >> 2), Z - (Y >> 2)). Where faces overlap it darkens once.",
    needs: ['shadow'],
    cases: [
      { ...unit(STRUCTURE, SHADOW, TIERS), mistakes: { "a mobile unit's silhouette": unit({}, SHADOW, TIERS) } },
      { name: 'live', ...unit(STRUCTURE, SHADOW, [BLOCK], LIVE), needs: ['live-pieces'] },
    ],
  },
  {
    name: 'shadow-cutout',
    known: 'published',
    statement:
      "A slanted shadow leaves out what the structure's cached image covers, which shows when it is cloaked. A silhouette does not.",
    needs: ['cloak', 'shadow'],
    cases: [
      { ...unit(STRUCTURE, { ...SHADOW, ...CLOAK }, [BLOCK]), needs: ['slanted-shadow'] },
      { name: 'mobile', ...unit({}, { ...SHADOW, ...CLOAK }, [BLOCK]), needs: ['silhouette-shadow'] },
    ],
  },
  {
    name: 'underwater-shadow',
    known: 'published',
    statement: "A mobile unit's shadow leaves out the pixels that are under water. A feature under water casts none.",
    needs: ['waterline'],
    cases: [
      { ...unit({}, { ...SHADOW, submerged: 10 }, steps(0, 10, 11, 20)), needs: ['silhouette-shadow'] },
      { name: 'feature', ...shape(steps(0, 20)), feature: {}, look: { ...SHADOW, submerged: 10 }, needs: ['features'] },
    ],
  },
  {
    name: 'digger-shadow',
    known: 'disputed',
    statement: 'A Digger with keys casts the silhouette of what is above the ground, even if it is a structure.',
    needs: ['digger', 'silhouette-shadow'],
    cases: [unit({ ...STRUCTURE, Digger: 1 }, SHADOW, steps(-8, 0, 1, 16))],
  },
  {
    name: 'construction-outline',
    known: 'seen',
    statement:
      'On an unfinished unit, both ends of every row of every face are plotted in colour B, under the key test. The right end is the pixel just past the span, and B is 0xa9 at tick 0.',
    needs: ['key-ties'],
    cases: [
      building(99.9, 0, letter()),
      { name: 'covered', ...building(99.9, 0, [BLOCK, tile(BLUE, 8, 4, 16, 8, 4)]), needs: ['height-key'] },
    ],
  },
  {
    name: 'construction-bands',
    known: 'published',
    statement:
      'The part left to build sets a level, and a band of 4 keys lies just under it. What is under, in and over the band is erased, kept, or painted in colour A or B, by the table on the fidelity page.',
    needs: ['construction-outline', 'key-wrap'],
    cases: [
      building(4, 0, ALL_KEYS),
      ...[15, 35, 70, 90].map((built) => ({ name: `${built}`, ...building(built, 0, ALL_KEYS) })),
    ],
  },
  {
    name: 'construction-pulse',
    known: 'published',
    statement:
      'For unit id 0, A is ramp(5 + tick * 33 / 30) and B is ramp(9 + tick * 57 / 30), truncated. ramp(n) is 0xa0 + (n & 15), or 0xaf - (n & 15) if bit 4 of n is set.',
    needs: ['construction-bands'],
    cases: [building(70, 13, [BLOCK, tile(RED, 20, 0, 16, 16, 100)])],
  },
  {
    name: 'unfilled-faces',
    known: 'published',
    statement:
      'A face that draws nothing still counts for vertex normals, the slanted shadow and the construction outline.',
    needs: ['no-fill'],
    cases: [
      { ...unit(STRUCTURE, { shading: true }, roof(0, { flags: 0 })), needs: ['vertex-normals'] },
      { name: 'shadow', ...unit(STRUCTURE, SHADOW, [MARK, tile({}, 0, 0, 16)]), needs: ['slanted-shadow'] },
      { name: 'outline', ...building(99.9, 0, [MARK, tile({}, 0, 0, 16)]), needs: ['construction-outline'] },
    ],
  },
  {
    name: 'selection-effects',
    known: 'published',
    statement:
      'The selection face counts for nothing: not for vertex normals, the slanted shadow or the construction outline.',
    needs: ['selection-face'],
    cases: (
      [
        [undefined, { shading: true }, roof(0), 'vertex-normals'],
        ['shadow', SHADOW, [MARK, BLOCK], 'slanted-shadow'],
        ['outline', { built: 99.9, tick: 0 }, [MARK, BLOCK], 'construction-outline'],
      ] as const
    ).map(([name, look, faces, need]) => ({
      name,
      model: [part('base', faces, { selection: 1 })],
      unit: STRUCTURE,
      look,
      needs: [need],
    })),
  },
  {
    name: 'cargo',
    known: 'published',
    statement:
      "A product is drawn in an image of its own, whose origin goes where the pad's is projected. A pixel is copied if its key plus the pad's height is at least the factory's key.",
    needs: ['height-key'],
    cases: [
      factory({}, YARD, PAD, 'product', PRODUCT),
      {
        name: 'unfinished',
        ...factory({}, YARD, PAD, 'product', PRODUCT),
        look: { product: 'product', built: 99.9, tick: 0 },
        needs: ['construction-outline'],
      },
    ],
  },
  {
    name: 'cargo-heading',
    known: 'published',
    statement: "A product's pitch, heading and bank are the factory's plus the pad's own three turns.",
    needs: ['cargo', 'piece-turns'],
    cases: [factory({}, [MARK], { turn: [0, 0x4000, 0] }, 'turned-product', before(letter(), [0, 0x4000, 0]))],
  },
  {
    name: 'cargo-growth',
    known: 'published',
    statement: "If a product enlarges the factory's image, the factory's keys of 1 become 0 first.",
    needs: ['cargo', 'key-wrap', 'key-ties'],
    cases: [factory({}, [tile(RED, 0, 0, 16, 16, -49)], {}, 'sunken-product', [tile(BLUE, 8, 4, 24, 8, -50)])],
  },
  {
    name: 'direct-cargo',
    known: 'published',
    statement: 'The product of a factory without keys goes straight to the screen, over all of the factory.',
    needs: ['cargo', 'no-keys'],
    cases: [factory({ ZBuffer: 0 }, YARD, PAD, 'product', PRODUCT)],
  },
  {
    name: 'projectile',
    known: 'published',
    statement:
      'A weapon with rendertype=6 shows only its root piece, turned by the three angles as they are. It is drawn straight to the screen, with no offset.',
    cases: [
      { ...shape(letter(), part('child', [MARK])), weapon: { rendertype: 6 } },
      {
        name: 'turned',
        ...shape(before(letter(), [0x1000, 0x5000, 0x0800])),
        weapon: { rendertype: 6 },
        look: ASKEW,
        needs: ['rotation-order'],
      },
    ],
  },
  {
    name: 'projectile-shadow',
    known: 'published',
    statement:
      "A projectile's shadow is the sprite named shadow in anims/fx.gaf, as ALP[pixel][screen]. Its origin lies straight beneath the projectile's, lower by half the altitude.",
    needs: ['projectile'],
    cases: [{ ...shape([tile(RED, -4, -4, 8)]), weapon: { rendertype: 6 }, look: { ...SHADOW, altitude: 24 } }],
  },
  {
    name: 'missile',
    known: 'published',
    statement:
      "rendertype=1 adds half a turn to heading and pitch. After the root it draws the root's first child, with the same angles and no offset.",
    needs: ['projectile', 'rotation-order'],
    cases: [missile({}, { tick: 8 }, before(FLAME, [0x8000, 0x8000, 0]))],
  },
  {
    name: 'propeller',
    known: 'published',
    statement: "With propeller, the bank of a missile's child is 1024 times the tick.",
    needs: ['missile'],
    cases: [missile({ propeller: 1 }, { tick: 8 }, before(FLAME, [0x8000, 0x8000, 0x2000]))],
  },
  {
    name: 'unturned-projectile',
    known: 'disputed',
    statement: 'rendertype=3 draws the root piece with all three angles 0.',
    needs: ['projectile'],
    cases: [{ ...shape(letter()), weapon: { rendertype: 3 }, look: ASKEW }],
  },
];
