// What is done to a unit's image: water, cloak, shadows, construction and cargo. And projectiles, which have no image.

import { angleText } from '../../../diagnostics/words.js';
import type { Look } from '../../../look/look.js';
import { plus, ZERO } from '../../../model/pose.js';
import type { Vector } from '../../../model/vector.js';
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
  RETOUCHED,
  type Rule,
  reversed,
  SHADED,
  STRUCTURE,
  SWATCHES,
  shape,
  slope,
  tile,
  welded,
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

/** `arm` is the piece named pad, or has it as a child. */
function factory(fields: Fields, look: Look, faces: Face[], arm: Part, name: string, product: Design): Design {
  return {
    ...unit({ ...STRUCTURE, ...fields }, { ...look, product: name }, faces, arm),
    pad: 'pad',
    props: { [name]: product },
  };
}

const pad = (more: Partial<Part> = {}): Part => part('pad', [], more);

/** A factory and its pad with these turns, and a product that stands upright at their sum. */
function turning(name: string, own: Vector, turn: Vector): Design {
  const [pitch, heading, bank] = own.map(angleText);
  const product = unit({}, {}, before(letter(), plus(own, turn)));
  return factory({}, { pitch, heading, bank }, before([MARK], own), pad({ turn }), name, product);
}

const yard = (fields: Fields, look: Look = {}): Design =>
  factory(
    fields,
    look,
    [tile(RED, 8, -4, 8, 24, 7), tile(YELLOW, 24, -4, 8, 24, 11)],
    pad({ offset: [4, 8, 10] }),
    'product',
    unit({}, {}, [tile(BLUE, 0, 0, 32, 8, 2)]),
  );

/** Only keys put its child on top. */
const layered = (fields: Fields, look: Look): Design =>
  unit({ ...fields, ZBuffer: 0 }, look, [tile(RED, 0, 0, 16)], part('child', [tile(BLUE, 8, 8, 16, 16, 8)]));

/** The face's own back and a neighbour bend its normals, so that it has shade row 31 at the top and 0 at the bottom. */
const ALL_COLORS = tile('spectrum', 0, 0, 256, 31);
const ALL_SHADES = welded([ALL_COLORS, reversed(ALL_COLORS), tile(SHADED, 0, -4, 256, 4)]);

const QUARTER: Vector = [0, 0x4000, 0];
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
    name: 'computed-shades',
    known: 'published',
    statement:
      'Without PALETTE.SHD, SHD[row][c] is the colour nearest to c times a factor, each channel truncated and at most 255. The factor starts at 0, and 0.06875 is added to it for each row.',
    needs: ['nearest-color', 'shade-rows', 'quad-mapping', 'opaque-texels', 'transparent-index'],
    cases: [{ ...unit(STRUCTURE, { shading: true }, ALL_SHADES), without: 'palettes/PALETTE.SHD' }],
  },
  {
    name: 'digger',
    known: 'published',
    statement:
      "A Digger's key is Y + 125, and it loses each pixel whose key is 125 or less. Its waterline is at depth + 125.",
    needs: ['height-key'],
    cases: [
      unit({ Digger: 1 }, {}, [tile(BLUE, -8, 0, 4, 32, 8), ...steps(-8, 0, 1, 8)]),
      { name: 'wrap', ...unit({ Digger: 1 }, {}, steps(130, 131, -125, -126)), needs: ['key-wrap'] },
      { name: 'submerged', ...unit({ Digger: 1 }, { submerged: 10 }, steps(0, 10, 11, 20)), needs: ['waterline'] },
    ],
  },
  {
    name: 'keyless-depth',
    known: 'published',
    statement: 'A unit without keys keeps its colours under water, and a Digger without keys loses nothing.',
    needs: ['no-keys'],
    cases: [
      unit({ ZBuffer: 0 }, { submerged: 10 }, steps(0, 20)),
      { name: 'digger', ...unit({ ZBuffer: 0, Digger: 1 }, {}, steps(-8, 8)) },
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
      "A structure's shadow is a mask of its cached faces, with corners at (X + (Y >> 2), Z - (Y >> 2)). Where faces overlap it darkens once, and Floater does not turn it off.",
    needs: ['shadow'],
    cases: [
      { ...unit(STRUCTURE, SHADOW, TIERS), mistakes: { "a mobile unit's silhouette": unit({}, SHADOW, TIERS) } },
      { name: 'live', ...unit(STRUCTURE, SHADOW, [BLOCK], LIVE), needs: ['live-pieces'] },
      { name: 'floater', ...unit({ ...STRUCTURE, Floater: 1 }, SHADOW, [BLOCK]) },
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
    statement:
      "A mobile unit's shadow leaves out the pixels that are under water. A feature under water casts none, and a structure all of its own.",
    needs: ['waterline'],
    cases: [
      { ...unit({}, { ...SHADOW, submerged: 10 }, steps(0, 10, 11, 20)), needs: ['silhouette-shadow'] },
      { name: 'feature', ...shape(steps(0, 20)), feature: {}, look: { ...SHADOW, submerged: 10 }, needs: ['features'] },
      { name: 'structure', ...unit(STRUCTURE, { ...SHADOW, submerged: 10 }, steps(0, 20)), needs: ['slanted-shadow'] },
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
    name: 'table-files',
    known: 'published',
    statement:
      'PALETTE.SHD and PALETTE.ALP are used as they are, whatever the palette would give. ALP[a][b] need not equal ALP[b][a], so the order of the two colours counts.',
    cases: [
      { ...unit(STRUCTURE, { shading: true }, [tile(RETOUCHED, 0, 0, 16)]), needs: ['shading'] },
      {
        name: 'filtered',
        ...unit(STRUCTURE, { antialias: true }, [tile(GROUND, 0, 0, 16), tile(RETOUCHED, 4, 4, 8, 8, 1)]),
        needs: ['anti-aliasing'],
      },
      { name: 'cloak', ...unit({}, CLOAK, [tile(RETOUCHED, 0, 0, 16)]), needs: ['cloak'] },
      { name: 'shadow', ...unit({}, { ...SHADOW, background: RETOUCHED }, [BLOCK]), needs: ['silhouette-shadow'] },
    ],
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
    name: 'unfinished-image',
    known: 'published',
    statement:
      "An unfinished unit's image has keys even with ZBuffer=0. Its live pieces are drawn with the cached ones, and so on a structure they are shaded.",
    needs: ['construction-outline', 'height-key'],
    cases: [
      layered(STRUCTURE, { built: 99.9, tick: 0 }),
      { name: 'live', ...unit(STRUCTURE, { built: 99.9, tick: 0, shading: true }, [BLOCK], LIVE), needs: ['shading'] },
    ],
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
    cases: [yard({}), { name: 'unfinished', ...yard({}, { built: 99.9, tick: 0 }), needs: ['construction-outline'] }],
  },
  {
    name: 'cargo-keys',
    known: 'published',
    statement: "A product's own image has keys, even if it has ZBuffer=0.",
    needs: ['cargo'],
    cases: [factory({}, {}, [MARK], pad(), 'keyless-product', layered({}, {}))],
  },
  {
    name: 'cargo-heading',
    known: 'published',
    statement: "A product's heading is the factory's plus the pad's own turn about Y.",
    needs: ['cargo', 'piece-turns'],
    cases: [
      turning('turned-product', ZERO, QUARTER),
      { name: 'factory', ...turning('reversed-product', QUARTER, QUARTER) },
    ],
  },
  {
    name: 'cargo-tilt',
    known: 'published',
    statement:
      "A product's pitch and bank are the factory's plus the pad's own turns about X and Z. The angles are added, and the product is then turned once.",
    needs: ['cargo-heading', 'rotation-order'],
    cases: [
      turning('pitched-product', ZERO, [0x1400, 0, 0]),
      { name: 'bank', ...turning('banked-product', ZERO, [0, 0, 0x1400]) },
      { name: 'factory', ...turning('tilted-product', [0x1800, 0, 0x1000], QUARTER) },
    ],
  },
  {
    name: 'cargo-parents',
    known: 'published',
    statement: "The turns of a pad's parents move the product, but do not turn it.",
    needs: ['cargo-heading'],
    cases: [
      factory(
        {},
        {},
        [MARK],
        part('arm', [], { turn: QUARTER, children: [pad({ offset: [-4.25, 0, 8.25] })] }),
        'upright-product',
        unit({}, {}, letter()),
      ),
    ],
  },
  {
    name: 'cargo-growth',
    known: 'published',
    statement: "If a product enlarges the factory's image, the factory's keys of 1 become 0 first.",
    needs: ['cargo', 'key-wrap', 'key-ties'],
    cases: [
      factory(
        {},
        {},
        [tile(RED, 0, 0, 16, 16, -49)],
        pad(),
        'sunken-product',
        unit({}, {}, [tile(BLUE, 8, 4, 24, 8, -50)]),
      ),
    ],
  },
  {
    name: 'direct-cargo',
    known: 'published',
    statement:
      'The product of a factory without keys goes straight to the screen, over all of the factory, and is never cloaked.',
    needs: ['cargo', 'no-keys'],
    cases: [yard({ ZBuffer: 0 }), { name: 'cloaked', ...yard({ ZBuffer: 0 }, CLOAK), needs: ['cloak'] }],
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
    name: 'projectile-keys',
    known: 'published',
    statement: 'A projectile has no keys, so each face covers all that were drawn before it.',
    needs: ['projectile'],
    cases: [
      { ...shape([tile(BLUE, -4, 4, 24, 8, 15), tile(RED, 0, 0, 16, 16, 0, 32, 32, 0)]), weapon: { rendertype: 6 } },
    ],
  },
  {
    name: 'projectile-textures',
    known: 'published',
    statement: "A projectile's textures run as those of a live piece do, and a team texture shows frame 0.",
    needs: ['projectile', 'animated-textures', 'team-colors'],
    cases: [
      {
        ...shape([tile('running', 0, 0, 16), tile('team', 20, 0, 16)]),
        weapon: { rendertype: 6 },
        look: { team: 3, tick: 15 },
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
