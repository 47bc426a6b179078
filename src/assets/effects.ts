// Loads what effects are drawn from: the game's sprites and tables, weapons, and what units and features leave behind.

import { attempt, TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingFrom, findingOf } from '../diagnostics/finding.js';
import { option } from '../diagnostics/option-names.js';
import type { GafEntry } from '../formats/gaf.js';
import { readPalette } from '../formats/palette.js';
import type { FATES } from '../formats/scene.js';
import type { Sequence } from '../game/battlefield/drawing.js';
import { FOG_ENTRIES } from '../game/battlefield/fog.js';
import { FX_ENTRIES } from '../game/battlefield/stage.js';
import { type Weapon, weaponOf } from '../game/battlefield/weapons.js';
import { computeLightTable, interfaceColor, SHADE_TABLE_BYTES } from '../model/colors.js';
import { drawsModel } from '../model/pose.js';
import type { Action } from '../script/actions.js';
import type { GameFile } from './game-files.js';
import type { LoaderContext } from './loader.js';
import { loadEach, nameKey } from './names.js';
import { readTable } from './palettes.js';
import type { Catalogs } from './select.js';
import type { EffectAssets, Fate, FeatureType, ModelSubject, SpriteSubject, Subject } from './subject.js';

/** What is asked for, besides the sprites that the game draws by name. */
export interface EffectNeeds {
  /** Units, each with what it does. */
  actors: readonly { unit: ModelSubject; action: Action | undefined }[];
  weapons?: readonly string[];
  sprites?: readonly string[];
  fates?: readonly { feature: SpriteSubject; fate: (typeof FATES)[number] }[];
  fog?: boolean;
}

interface Library {
  feature(name: string): FeatureType | string;
  weaponModel(name: string): ModelSubject;
}

const FATE_KEYS = {
  burning: { entry: 'seqnameburn', next: 'featureburnt' },
  dying: { entry: 'seqnamedie', next: 'featuredead' },
  reclaimed: { entry: 'seqnamereclamate', next: 'featurereclamate' },
};

/** The index that each colour of the stock interface has in the stock palette, for a source without GUIPAL.PAL. */
const STOCK_GUI = [
  '00040206d505cb555a09e920d3fdc2ff51525253545556570758595a5b5c5d5e',
  'f9f9f9c9cacad5cb01010101d7d7d7d75211121315d3f9f9b2c4c6d2c7c8c8cb',
  '40c0c0c1c2c3d0d0d1d1b3030303b7b9c2b2d0d0030303034008a1e8e9e9fafa',
  'fafafafafa02020202020202ededeeee7081622020fefefefefe230606068b2b',
  '63e2e2fee3060688e06263650909e3fcfcfcfcfcfce4040404040404e6e66ee7',
  '90d8d8d9d9fdfdfd0505050505999a9b90909090fdfdfdfdfdfd05050505ddde',
  '1040b0b0b0b0b0b0b1b1b2b2b2b2b2b2b3b3b31515b5b5b5b6b63939b83b494a',
  '00c3c4c5c703cccdd4c8b4b3c4b4a3a4ea2323228486686969dbda941416d4ff',
].join('');

/** The names of a unit's three weapons, or of the one that it explodes as. Each is empty if there is none. */
export function weaponNames({ definition }: ModelSubject, action: Action | undefined): string[] {
  const keys =
    action === 'die' ? ['explodeas'] : action === 'fire' || action === 'aim' ? ['weapon1', 'weapon2', 'weapon3'] : [];
  return keys.map((key) => nameKey(definition.get(key) ?? '').replace(/^noweapon$/, ''));
}

export const corpseName = ({ definition }: ModelSubject): string => nameKey(definition.get('corpse') ?? '');

type Tables = Pick<EffectAssets, 'gui' | 'light' | 'sources' | 'warnings'>;

export class EffectsLoader {
  private readonly sprites = new Map<string, Sequence | Finding>();
  private tables: Tables | undefined;

  constructor(
    private readonly context: LoaderContext,
    private readonly catalogs: Catalogs,
    private readonly library: Library,
  ) {}

  load(needs: EffectNeeds): EffectAssets {
    const { actors } = needs;
    const parts: Subject[] = [];
    const warnings: Finding[] = [];
    const named = [...actors.flatMap(({ unit, action }) => weaponNames(unit, action)), ...(needs.weapons ?? [])];
    const weapons = loadEach(named.filter(Boolean), (name) => this.weapon(name, parts, warnings));

    const fates = new Map<string, Fate>();
    for (const { feature, fate } of needs.fates ?? []) {
      const found = this.fate(feature, fate);
      if (found) fates.set(`${feature.name}/${fate}`, found);
    }
    const corpses = actors.flatMap(({ unit, action }) => (action === 'die' ? corpseName(unit) : []));
    const remains = loadEach(
      [...corpses, ...[...fates.values()].map(({ next }) => next)].filter(Boolean),
      this.library.feature,
    );
    const features = [...remains.values()].filter((each) => typeof each === 'object');
    parts.push(...features.flatMap(({ subject }) => subject ?? []));

    const names = [
      ...FX_ENTRIES.map((entry) => `fx/${entry}`),
      ...(needs.fog ? [...FOG_ENTRIES.map((entry) => `fog/${entry}`), 'vismasks/vismask'] : []),
      ...[...weapons.values()].flatMap((each) => (typeof each === 'object' ? Object.values(each.art) : [])),
      ...(needs.sprites ?? []),
    ].filter((name) => name !== undefined);
    const sprites = new Map<string, Sequence>();
    const lacks = new Map<string, Finding>();
    for (const name of names) {
      const sprite = this.sprites.get(name) ?? this.sprite(name);
      this.sprites.set(name, sprite);
      if ('frames' in sprite) sprites.set(name, sprite);
      else lacks.set(name, sprite);
    }

    this.tables ??= this.readTables();
    const sources = [
      ...this.tables.sources,
      ...names.flatMap((name) => this.context.files.find(gafPath(name)) ?? []),
      ...[...weapons.keys()].flatMap((name) => this.catalogs.weapon.definitionOf(name)?.file ?? []),
      ...[...parts, ...features].flatMap((each) => each.sources),
    ];
    warnings.push(...this.tables.warnings);
    return { ...this.tables, sprites, lacks, weapons, remains, fates, parts, sources: [...new Set(sources)], warnings };
  }

  /** One whose model is lost still fires. */
  private weapon(name: string, parts: Subject[], warnings: Finding[]): Weapon | string {
    const definition = this.catalogs.weapon.definitionOf(name);
    if (!definition) return `No layer has it. Add it, or give the game that has it with ${option('game')}.`;
    const weapon = weaponOf(name, definition, undefined);
    if (!drawsModel(weapon) || this.catalogs.weapon.resolve(name) === undefined) return weapon;
    const model = attempt(() => this.library.weaponModel(name));
    if (model instanceof TaRasterError) {
      const rule = model.code === 'not-found' ? 'missing-model' : 'damaged-model';
      warnings.push(findingFrom(model, rule, `The shots of ${name} are not drawn.`));
      return weapon;
    }
    parts.push(model);
    warnings.push(...model.warnings);
    return { ...weapon, model: { name, file: model.file, mesh: model.mesh } };
  }

  private sprite(name: string): Sequence | Finding {
    const path = gafPath(name);
    const wanted = name.slice(name.lastIndexOf('/') + 1);
    const file = this.context.files.find(path);
    if (!file) {
      const message = `No layer has ${path}, so its effects are not drawn. Give the game that has it with ${option('game')}.`;
      return { rule: 'missing-sprite', severity: 'warning', message, file: path };
    }
    const sprite = attempt(() => {
      const entry = this.context.anims.spriteEntry(file, wanted);
      // The game dims with a frame's bytes as they are stored, and gives up on a packed one.
      const isVoid = (at: number): unknown => name.startsWith('fog/gray') && entry?.frames()[at].packed;
      const frames = entry?.spriteFrames().map((frame, at) => (isVoid(at) ? { ...frame, parts: [] } : frame));
      return frames && { frames, loops: false, blended: false };
    });
    if (sprite instanceof TaRasterError) return findingFrom(sprite, 'damaged-texture', 'Its effects are not drawn.');
    return (
      sprite ?? findingOf('missing-sprite', file.shown, `it has no entry "${wanted}", so that effect is not drawn.`)
    );
  }

  /** Both its sprites are copied, whatever the feature says of blending. */
  private fate({ definition, sources, file }: SpriteSubject, fate: keyof typeof FATE_KEYS): Fate | undefined {
    const keys = FATE_KEYS[fate];
    const gaf = sources.find(({ shown }) => shown === file) as GameFile;
    const [body, shadow] = [keys.entry, `${keys.entry}shad`].map((key) =>
      this.context.anims.spriteEntry(gaf, definition.get(key)),
    );
    const once = (entry: GafEntry): Sequence => ({ frames: entry.spriteFrames(), loops: false, blended: false });
    if (!body) return undefined;
    const sprite = { body: once(body), shadow: shadow && once(shadow), animating: true };
    return { sprite, bounds: body.frames(), next: nameKey(definition.get(keys.next) ?? '') };
  }

  private readTables(): Tables {
    const { files, palettes } = this.context;
    const { colors, sources: own } = palettes.main;
    const warnings: Finding[] = [];
    // Tables hold indices, so those of the layers fit no palette but their own.
    const lightFile = own.length > 0 ? files.find('palettes/palette.lht') : undefined;
    const light = (lightFile && readTable(lightFile, SHADE_TABLE_BYTES, warnings)) ?? computeLightTable(colors.palette);
    const guiPalette = files.readOptional(GUI_PALETTE, (finding) => warnings.push(finding), readPalette);
    const gui = Uint8Array.from({ length: 256 }, (_, at) =>
      guiPalette
        ? interfaceColor(colors, guiPalette.rgb.subarray(at * 3, at * 3 + 3))
        : Number.parseInt(STOCK_GUI.slice(at * 2, at * 2 + 2), 16),
    );
    return { gui, light, warnings, sources: [lightFile ?? [], files.find(GUI_PALETTE) ?? []].flat() };
  }
}

const GUI_PALETTE = 'palettes/guipal.pal';

export const gafPath = (sprite: string): string => `anims/${nameKey(sprite.slice(0, sprite.lastIndexOf('/')))}.gaf`;
