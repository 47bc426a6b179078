// A tiny map with a mission, a scene and a pose, which between them use every key that changes a picture.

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

export const SCENES = {
  map: Buffer.from(
    `{ "map": "field", "rect": [-4, 2, 64, 48], "schema": 1, "mission": true, "tick": 9, ${SCENE_CONTENTS} }`,
  ),
  plain: Buffer.from(`{ "ground": { "color": 88, "height": 4, "sea": 6 }, "tick": 9, ${SCENE_CONTENTS} }`),
};

export const FEATURES = Buffer.from(`[tree]{ filename=wood; seqname=tree; seqnameshad=shade; shadtrans=1; animating=1;
  footprintx=1; footprintz=1; height=30; }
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

const unitFile = (name: string, keys: string): Uint8Array =>
  Buffer.from(`[UNITINFO]{ UnitName=${name}; Objectname=tank; FootprintX=1; FootprintZ=2; MaxDamage=90; ${keys} }`);

export const PLANT = unitFile('plant', 'BMcode=0; ZBuffer=1; YardMap=o w; WaterLine=2; BuildAngle=4096; CruiseAlt=9;');

/** `MOD` with the map `field` and the scene `battle`. Every unit has the tank's model. */
export const FIELD_MOD: Tree = {
  ...MOD,
  units: {
    ...UNIT.units,
    'plant.fbi': PLANT,
    'plane.fbi': unitFile('plane', 'BMcode=1; CanFly=1; CruiseAlt=20;'),
    'wall.fbi': unitFile('wall', 'IsFeature=1; Corpse=heap;'),
  },
  scripts: { 'tank.cob': SCRIPT, 'plant.cob': SCRIPT },
  features: { 'all.tdf': FEATURES },
  anims: { 'wood.gaf': SPRITES },
  maps: { 'field.tnt': TNT.new, 'field.ota': OTA },
  scenes: { 'battle.json': SCENES.map, poses: { 'aim.json': POSE } },
};
