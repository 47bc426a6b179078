import { write3do } from '../writers/3do.js';
import { writeCob } from '../writers/cob.js';
import { mortal } from './behaviors.js';
import type { Design, GroundDesign, UnitDesign } from './design.js';
import { FEATURES } from './features.js';
import { paletteFile } from './palette.js';
import { partsOf, pieceOf, withGroundPlate } from './parts.js';
import { type Fields, tdfSection } from './tdf.js';
import { TextureSet } from './textures.js';
import { aircraft } from './units/aircraft.js';
import { boat } from './units/boat.js';
import { factory } from './units/factory.js';
import { radar } from './units/radar.js';
import { scout } from './units/scout.js';
import { solar } from './units/solar.js';
import { tank } from './units/tank.js';
import { tower } from './units/tower.js';
import { walker } from './units/walker.js';
import { WEAPONS, weaponsFile } from './weapons.js';

/** Contents by path, with `/` between folders. */
export type Files = Record<string, Uint8Array | string>;

const UNITS = [aircraft, boat, factory, radar, scout, solar, tank, tower, walker];

function modelFile(design: Design | GroundDesign, textures: TextureSet): Uint8Array {
  const root = pieceOf(design.model, textures);
  return write3do(withGroundPlate(root, 'footprint' in design ? design.footprint : [1, 1]));
}

function unitFile({ name, footprint, fields }: UnitDesign): string {
  const [FootprintX, FootprintZ] = footprint;
  const usual = { UnitName: name, Version: 3.1, ObjectName: name, FootprintX, FootprintZ };
  const ofBody: Fields = fields.BMcode === 0 ? { YardMap: 'o' } : { CanStop: 1, CanPatrol: 1 };
  const orders = 'Weapon1' in fields && { CanAttack: 1 };
  return tdfSection('UNITINFO', {
    ...usual,
    ZBuffer: 1,
    ExplodeAs: 'blast',
    SightDistance: 320,
    BuildTime: 3000,
    ...ofBody,
    ...orders,
    ...fields,
  });
}

function scriptFile({ model, script }: UnitDesign): Uint8Array {
  return writeCob({
    pieces: partsOf(model).map(({ name }) => name),
    ...script,
    functions: mortal(model, script.functions),
  });
}

function featureSection({ name, footprint: [footprintx, footprintz], fields }: GroundDesign): string {
  return tdfSection(name, { object: name, footprintx, footprintz, blocking: 1, reclaimable: 1, ...fields });
}

export function modFiles(): Files {
  const textures = new TextureSet();
  const files: Files = {
    'palettes/PALETTE.PAL': paletteFile(),
    'features/features.tdf': FEATURES.map(featureSection).join('\r\n'),
    'weapons/weapons.tdf': weaponsFile(),
  };
  for (const design of [...UNITS, ...FEATURES, ...WEAPONS]) {
    files[`objects3d/${design.name}.3do`] = modelFile(design, textures);
  }
  for (const unit of UNITS) {
    files[`units/${unit.name}.fbi`] = unitFile(unit);
    files[`scripts/${unit.name}.cob`] = scriptFile(unit);
  }
  return { ...files, ...textures.files() };
}
