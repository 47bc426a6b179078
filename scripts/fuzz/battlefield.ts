// A tiny map with a mission, scenes and a pose, which between them use every key that changes a picture.

import { NO_FEATURE, TILE_BYTES, type Tnt, VOID_CELL, writeTnt } from '../../src/formats/tnt.js';
import { writeGaf } from '../writers/gaf.js';
import { frame, MOD, SCRIPT, UNIT } from './mod.js';
import type { Tree } from './tree.js';

const [WIDTH, HEIGHT] = [6, 12];
const FEATURE_CODES: Record<number, number> = { 7: 0, 9: 1, 14: 2, 19: 0, 21: 3 };

/** Its tiles are few, so that most of the damage falls on the header, the cells and the names. */
function terrain(version: Tnt['version']): Uint8Array {
  const codes = Uint16Array.from({ length: WIDTH * HEIGHT }, (_, at) => FEATURE_CODES[at] ?? NO_FEATURE);
  if (version === 0x2000) codes[8] = VOID_CELL;
  return writeTnt({
    ...{ version, width: WIDTH, height: HEIGHT, sea: 12, codes },
    tileMap: Uint16Array.from({ length: (WIDTH * HEIGHT) / 4 }, (_, at) => Number(at === 4)),
    tiles: Uint8Array.from({ length: TILE_BYTES }, (_, at) => at),
    heights: Uint8Array.from({ length: WIDTH * HEIGHT }, (_, at) => (at * 7) % 31),
    featureNames: ['tree', 'heap', 'moss', 'lost'],
  });
}

export const TNT = { new: terrain(0x2000), old: terrain(0x1020) };

export const OTA = Buffer.from(`[GlobalHeader]{ missionname=Field; missiondescription=Small; numplayers=2, 3;
[Schema 0]{ Type=Network 1;
  [specials]{ [a]{ specialwhat=StartPos1; XPos=20; ZPos=30; } [b]{ specialwhat=StartPos; XPos=50; ZPos=60; } }
  [features]{ [a]{ Featurename=heap; XPos=2; ZPos=3; } [b]{ Featurename=tree; XPos=0; ZPos=2; } }
  [units]{ [a]{ Unitname=tank; XPos=30; YPos=5; ZPos=40; Angle=70; Player=2; }
    [b]{ Unitname=plant; XPos=40; ZPos=50; Player=10; } [c]{ Unitname=wall; XPos=24; ZPos=24; Angle=-45; } } }
[Schema 1]{ Type=Easy; [units]{ [a]{ Unitname=plane; XPos=16; ZPos=48; } } } }`);

export const POSE = Buffer.from(`{ "orientation": { "heading": 9000, "pitch": -2000, "bank": 700 }, "slots": [
{ "piece": "barrel", "move": [65536, 0, -131072], "visible": true, "cached": false },
{ "piece": "Turret", "pieceIndex": 1, "turn": [100, 8192, 0], "shaded": false },
{ "piece": "flare", "visible": true }, { "piece": "base", "move": [0, 262144, 0] }] }`);

const SCENE_CONTENTS = `"units": [
{ "name": "tank", "x": 20.5, "z": 30, "heading": "0x6000", "team": 3, "selected": true, "health": 40, "pose": "poses/aim.json" },
{ "name": "plant", "x": 40, "z": 40, "action": "build", "product": "tank", "built": 60, "hide": ["fl*"], "show": "base" },
{ "name": "plane", "x": 30, "z": 60, "y": 50, "pitch": 10, "bank": -20, "flying": true, "cloaked": true,
  "pose": { "slots": [{ "piece": "turret", "move": [0, 65536, 0] }] } }],
"features": [{ "name": "tree", "cell": [1, 2] }, { "name": "heap", "x": 30, "z": 20, "y": 3, "heading": 45, "bank": 5 }]`;

const EFFECTS = `"seed": 7, "wind": [900, -300],
"features": [{ "name": "tree", "cell": [1, 2], "burning": 6 }, { "name": "tree", "cell": [3, 1], "dying": 8 },
  { "name": "tree", "cell": [0, 1], "reclaimed": 7 }],
"projectiles": [{ "weapon": "beam", "x": 40, "y": 9, "z": 30, "tail": [-9, 4, 12], "team": 1 },
  { "weapon": "bolt", "x": 20, "z": 20, "tail": [50, 8, 44] }, { "weapon": "lens", "x": 9, "z": 9 },
  { "weapon": "shell", "x": 30, "y": 20, "z": 40, "age": 3 }, { "weapon": "flame", "x": 12, "z": 33, "left": 20 },
  { "weapon": "rocket", "x": 44, "y": 12, "z": 22, "heading": 30, "pitch": 10, "bank": 5, "age": 2, "left": 4 }],
"explosions": [{ "x": 20, "y": 2, "z": 30, "art": "tree", "gaf": "wood", "flash": 0, "age": 2 }, { "x": 50, "z": 9, "weapon": "shell" }],
"debris": [{ "unit": "tank", "piece": "turret", "x": 33, "y": 14, "z": 25, "heading": 50, "team": 2 },
  { "unit": "tank", "piece": "base", "face": 1, "x": 15, "z": 15, "pitch": 40, "bank": 9 }],
"emitters": [{ "kind": "spray", "from": 0, "to": { "feature": 0 }, "start": 2, "until": 8 },
  { "kind": "wake", "from": [9, 0, 9], "to": [20, 0, 12], "start": 4, "pace": 3 }, { "kind": "blast", "from": [30, 5, 30], "start": 1 },
  { "kind": "thrust", "from": [40, 30, 40], "to": [40, 18, 43], "start": 6 }, { "kind": "flicker", "from": [5, 5, 40] }],
"particles": [{ "kind": "bubbles", "x": 11, "y": 1, "z": 12, "color": 99 }, { "kind": "steam", "x": 25, "z": 25, "frame": 2 }]`;

const FIGHTERS = `"effects": true, "units": [
{ "name": "gunner", "x": 20, "z": 30, "action": "fire", "target": 1, "weapon": 1, "health": 20, "path": [[40, 34], [44, 60]] },
{ "name": "gunner", "x": 50, "z": 20, "team": 1, "action": "die", "start": 12 },
{ "name": "plant", "x": 40, "z": 50, "action": "build", "target": [9, 0, 9] }]`;

const VIEW = '"rect": [-4, 2, 64, 48]';

export const SCENES = {
  effects:
    Buffer.from(`{ "map": "field", ${VIEW}, "tick": 9, "units": [{ "name": "tank", "x": 20, "z": 30 }], ${EFFECTS},
"fog": { "viewer": 0, "lit": ["##.", "##."], "explored": ["###", "##."], "dithered": true, "permanent": false } }`),
  fight: Buffer.from(`{ "ground": {}, ${VIEW}, "tick": 25, ${FIGHTERS}, "fog": { "viewer": 1 } }`),
  map: Buffer.from(
    `{ "map": "field", "rect": [-4, 2, 64, 48], "schema": 1, "mission": true, "tick": 9, ${SCENE_CONTENTS} }`,
  ),
  plain: Buffer.from(`{ "ground": { "color": 88, "height": 4, "sea": 6 }, "tick": 9, ${SCENE_CONTENTS} }`),
};

export const FEATURES = Buffer.from(`[tree]{ filename=wood; seqname=tree; seqnameshad=shade; shadtrans=1; animating=1;
  footprintx=1; footprintz=1; height=30; seqnameburn=tree; seqnameburnshad=shade; featureburnt=moss; seqnamedie=tree;
  seqnamereclamate=shade; }
[moss]{ filename=wood; seqname=shade; animtrans=1; footprintx=2; footprintz=1; indestructible=1; }
[heap]{ object=tank; footprintx=2; footprintz=2; height=12; }`);

export const SPRITES = writeGaf([
  {
    name: 'tree',
    frames: [
      frame(20, { storage: 'rle', originX: 2, originY: 3, ticks: 2 }),
      frame(0, { subFrames: [frame(30, { storage: 'rle', originX: -3 }), frame(1)] }),
    ],
  },
  { name: 'shade', loops: false, frames: [frame(10, { originY: -2 })] },
]);

export const WEAPONS =
  Buffer.from(`[beam]{ rendertype=0; color=96; color2=98; beamweapon=1; duration=0.1; weaponvelocity=400; }
[rocket]{ rendertype=1; model=tank; propeller=1; targetable=1; smoketrail=1; smokedelay=0.1; }
[lens]{ rendertype=2; } [flame]{ rendertype=5; weapontimer=1; } [bolt]{ rendertype=7; color=208; }
[shell]{ rendertype=4; color=1; ballistic=1; range=200; reloadtime=0.3; weaponvelocity=200; startsmoke=1;
  explosiongaf=wood; explosionart=tree; waterexplosiongaf=wood; waterexplosionart=shade; }`);

/** An entry of each name, with so many frames. */
const gafOf = (count: number, ...names: string[]): Uint8Array =>
  writeGaf(names.map((name) => ({ name, frames: Array.from({ length: count }, (_, at) => frame(20 + at)) })));

export const EFFECT_ART = {
  'fx.gaf': gafOf(4, 'shadow', 'plasmasm', 'flamestream', 'smoke 1', 'smoke 2', 'explosion', 'radlogo', 'nuclogo'),
  'fog.gaf': gafOf(14, ...[1, 2, 3, 4].flatMap((variant) => [`Black${variant}`, `Gray${variant}`])),
  'vismasks.gaf': gafOf(2, 'vismask'),
};

const unitFile = (name: string, keys: string): Uint8Array =>
  Buffer.from(`[UNITINFO]{ UnitName=${name}; Objectname=tank; FootprintX=1; FootprintZ=2; MaxDamage=90; ${keys} }`);

export const PLANT = unitFile(
  'plant',
  'BMcode=0; ZBuffer=1; YardMap=o w; WaterLine=2; BuildAngle=4096; CruiseAlt=9; Corpse=heap; ExplodeAs=shell;',
);

export const GUNNER = unitFile(
  'gunner',
  'BMcode=1; Weapon1=shell; Weapon2=beam; ExplodeAs=shell; Corpse=heap; MaxVelocity=1.5; TurnRate=600; SightDistance=200;',
);

/** `MOD` with the map `field` and the scene `battle`. Every unit has the tank's model. */
export const FIELD_MOD: Tree = {
  ...MOD,
  units: {
    ...UNIT.units,
    'plant.fbi': PLANT,
    'plane.fbi': unitFile('plane', 'BMcode=1; CanFly=1; CruiseAlt=20;'),
    'gunner.fbi': GUNNER,
    'wall.fbi': unitFile('wall', 'IsFeature=1; Corpse=heap;'),
  },
  scripts: { 'tank.cob': SCRIPT, 'plant.cob': SCRIPT, 'gunner.cob': SCRIPT },
  features: { 'all.tdf': FEATURES },
  weapons: { 'all.tdf': WEAPONS },
  anims: { 'wood.gaf': SPRITES, ...EFFECT_ART },
  maps: { 'field.tnt': TNT.new, 'field.ota': OTA },
  scenes: { 'battle.json': SCENES.map, poses: { 'aim.json': POSE } },
};

/** Its scenes are those with effects. */
export const BATTLE_MOD: Tree = {
  ...FIELD_MOD,
  scenes: { 'effects.json': SCENES.effects, 'fight.json': SCENES.fight },
};
