import type {
  BattlefieldDescription,
  SequenceDescription,
  SpriteDescription,
} from '../analysis/inspect/battlefield.js';
import type { ButtonDescription, MenuDescription } from '../analysis/inspect/menu.js';
import { describePixel, type PixelDescription } from '../analysis/inspect/pixel.js';
import type { LayerDescription, SourceDescription } from '../analysis/inspect/source.js';
import type {
  FaceDescription,
  PieceDescription,
  SlotDescription,
  SubjectDescription,
  TextureDescription,
} from '../analysis/inspect/subject.js';
import { oneLine } from '../diagnostics/printer.js';
import { angleText, counted, indexText } from '../diagnostics/words.js';

const FORMATS = { folder: 'loose files', hpi1: 'HPI archive', hpi2: 'HPI archive, version 2', zip: 'zip archive' };
const ORIGINS = {
  option: 'given with --palette',
  layers: 'from the layers',
  'unit-pictures': 'guessed from the unit pictures, since no layer has one',
  'stand-in': 'a stand-in, since no layer has one',
};

export function sourceText(
  { source, engine, layers, palette, subjects, textures }: SourceDescription,
  unlisted: readonly { kind: string; count: number }[],
): string {
  const facts = [
    ['engine', engine],
    ['palette', [palette.file, ORIGINS[palette.origin]].filter(Boolean).join(', ')],
    ['shade table', palette.shadeTable ?? 'computed from the palette'],
    ['blend table', palette.blendTable ?? 'computed from the palette'],
    ['textures', `${counted(textures.count, 'name')} in ${counted(textures.files.length, 'file')}`],
  ];
  const kinds = Object.entries(subjects).map(([kind, { names, count, inAllLayers }]) => {
    const beneath = inAllLayers > count ? ` (${inAllLayers} with --all-layers)` : '';
    return section(`${counted(count, kind)}${beneath}`, wrapped(names));
  });
  return page([
    section(source, table(facts)),
    section('Layers, from the top', table(layers.flatMap(rowsOf))),
    ...kinds,
    ...unlisted
      .filter(({ count }) => count > 0)
      .map(({ kind, count }) => section(`${counted(count, kind)} (listed with --kind ${kind})`, [])),
  ]);
}

function rowsOf({ name, isBase, mounts: [own, ...archives] }: LayerDescription, depth: number): string[][] {
  const beneath = isBase ? 'given with --game' : 'the game folder around the models';
  return [
    [`${depth + 1}. ${name}`, `${contentsOf(own)} (${depth === 0 ? 'the source' : beneath})`],
    ...archives.map((mount) => [`   ${mount.name}`, contentsOf(mount)]),
  ];
}

function contentsOf({ format, files, nestedIn }: LayerDescription['mounts'][number]): string {
  return [FORMATS[format], files !== null && counted(files, 'file'), nestedIn && `found in ${nestedIn}`]
    .filter(Boolean)
    .join(', ');
}

export function subjectText(subject: SubjectDescription, listsFaces: boolean): string {
  const { root, rootSiblings, textures, script, tick, action } = subject;
  const vertices = `${subject.totalVertices} ${subject.totalVertices === 1 ? 'vertex' : 'vertices'}`;
  const totals = [counted(subject.totalPieces, 'piece'), vertices, counted(subject.totalPrimitives, 'primitive')];
  const when = `tick ${tick} since creation${action ? `, action ${action}` : ''}`;
  return page([
    overview(subject),
    section(totals.join(', '), treeLines([root])),
    rootSiblings.length > 0 && section('Root siblings, which the game never turns or moves', treeLines(rootSiblings)),
    ...(listsFaces ? faceSections([root, ...rootSiblings]) : []),
    textures.length > 0 && section(counted(textures.length, 'texture'), table(textures.map(textureRow))),
    script && section(counted(script.functions.length, 'script function'), wrapped(script.functions)),
    section(
      `Pose at ${when} (moves in 16.16; 65536 to a turn; the last slot is drawn first)`,
      table([['slot', 'piece', 'move', 'turn', 'flags'], ...subject.slots.map(slotRow)]),
    ),
  ]);
}

function overview(subject: SubjectDescription): string {
  const { kind, name, title, description, side, engine, files, traits, width, height, hotspot } = subject;
  const body = [
    traits.structure ? 'structure' : 'mobile',
    traits.keyPlane ? 'with height keys' : 'without height keys',
  ];
  const facts = [
    ['description', description],
    ['side', side],
    ['builds', subject.builds?.join(', ')],
    ['built by', subject.builtBy?.join(', ')],
    ['upgrades', subject.upgrades],
    ['wrecks', subject.wrecks?.join(', ')],
    ['definition', files.definition],
    ['model', files.model],
    ['script', files.script],
    ['engine', engine],
    ['body', kind === 'weapon' ? 'projectile' : [...body, ...(traits.digger ? ['digger'] : [])].join(', ')],
    ['picture', hotspot ? `${width}×${height}, hotspot ${hotspot.x},${hotspot.y}` : 'too large to draw'],
    ['setting', subject.setting],
    ['land', subject.land],
    ['pose', subject.chosenPose && `${subject.chosenPose.pose}: ${subject.chosenPose.reason}`],
  ].filter((row): row is string[] => Boolean(row[1]));
  return section(`${kind} ${name}${title && `: ${title}`}`, table(facts));
}

function textureRow({ name, file, kind, width, height, frames, faces }: TextureDescription): string[] {
  const used = counted(faces, 'face');
  if (kind === null) return [name, used, file === null ? 'not found' : 'unusable', file ?? ''];
  return [name, used, `${width}×${height}${kind === 'static' ? '' : `, ${kind}, ${frames} frames`}`, file ?? ''];
}

function slotRow(state: SlotDescription, slot: number): string[] {
  const { piece, pieceIndex, scriptName, move, turn, visible, cached, shaded } = state;
  const isMisnamed = scriptName !== null && scriptName.toLowerCase() !== piece.toLowerCase();
  const flags = [visible ? 'visible' : 'hidden', !cached && 'dont-cache', !shaded && 'dont-shade'];
  return [
    `${slot}`,
    pieceName(piece, pieceIndex) + (isMisnamed ? ` (the script's ${scriptName})` : ''),
    move.join(', '),
    turn.join(', '),
    flags.filter(Boolean).join(', '),
  ];
}

export function spriteText(sprite: SpriteDescription): string {
  const { name, title, files, animating, width, height, hotspot } = sprite;
  const entryText = (entry: SequenceDescription | null): string => {
    if (!entry) return 'none';
    const timing = animating && `${entry.loops ? 'looping' : 'once'} in ${counted(entry.ticks, 'tick')}`;
    return [entry.name, counted(entry.frames, 'frame'), timing, entry.blended && 'blended'].filter(Boolean).join(', ');
  };
  const facts = [
    ['definition', files.definition ?? ''],
    ['GAF', files.gaf],
    ['body', entryText(sprite.body)],
    ['shadow', entryText(sprite.shadow)],
    ['picture', `${width}×${height}, hotspot ${hotspot?.x},${hotspot?.y}`],
  ];
  return section(`sprite ${name}${title && `: ${title}`}`, table(facts));
}

export function battlefieldText(field: BattlefieldDescription): string {
  const { kind, name, title, description, files, map, starts, features, units } = field;
  const facts = [
    ['description', description],
    ['scene', files.scene],
    ['terrain', map ? `${files.tnt}, version 0x${map.version.toString(16)}, ${counted(map.tiles, 'tile')}` : 'a plain'],
    ['OTA', files.ota],
    ['size', map && `${map.size} (${map.width}×${map.height} pixels)`],
    ['players', map?.players],
    ['sea level', `${field.sea}`],
    ['view', `${field.rect.join(',')} at tick ${field.tick}`],
    ['picture', `${field.width}×${field.height}`],
  ].filter((row): row is string[] => Boolean(row[1]));
  const schemas = (map?.schemas ?? []).map((schema, at) => [
    `${at}`,
    schema.type,
    counted(schema.starts, 'start position'),
    counted(schema.features, 'feature'),
    counted(schema.units, 'unit'),
  ]);
  const unitRows = units.map((unit) => [
    ...[unit.id, unit.name, unit.team, unit.x, unit.y, unit.z].map(String),
    ...[unit.heading, unit.pitch, unit.bank].map(angleText),
    unit.flying ? 'flying' : '',
  ]);
  const featureCount = features.reduce((sum, { count }) => sum + count, 0);
  return page([
    section(`${kind} ${name}${title && `: ${title}`}`, table(facts)),
    schemas.length > 0 && section(counted(schemas.length, 'schema'), table(schemas)),
    starts.length > 0 &&
      section(
        counted(starts.length, 'start position'),
        wrapped(starts.map(({ number, x, z }) => `${number} at (${x}, ${z})`)),
      ),
    section(
      counted(featureCount, 'feature'),
      wrapped(features.map((each) => `${each.name} ×${each.count}${each.drawn ? '' : ' (not drawn)'}`)),
    ),
    units.length > 0 &&
      section(
        counted(units.length, 'unit'),
        table([['id', 'name', 'team', 'x', 'y', 'z', 'heading', 'pitch', 'bank'], ...unitRows]),
      ),
  ]);
}

export function menuText({ name, title, width, height, pages }: MenuDescription): string {
  const rowOf = ({ gadget, x, y, name, kind, state, via, gaf, entry }: ButtonDescription): string[] => [
    ...[`${gadget}`, `${x},${y}`, name, kind, state, via],
    gaf ? `${entry} in ${gaf}` : 'a plain box',
  ];
  const heads = ['gadget', 'place', 'name', 'kind', 'state', 'via', 'art'];
  return page([
    section(`menu ${name}${title && `: ${title}`}`, table([['picture', `${width}×${height}`]])),
    ...pages.map(({ page, gui, buttons }) =>
      section(`Page ${page}, from ${gui}`, buttons.length > 0 ? table([heads, ...buttons.map(rowOf)]) : ['no slots']),
    ),
  ]);
}

export function pixelText(pixel: PixelDescription): string {
  const { x, y, index, color, alpha, samples } = pixel;
  const shows = alpha === 0 ? 'transparent' : `${color}${alpha < 255 ? `, alpha ${alpha}` : ''}`;
  const files = new Set(
    samples.flatMap(({ texture, textureFile }) => (textureFile ? `texture ${texture} is from ${textureFile}` : [])),
  );
  const heading = `Pixel ${x},${y}: ${index === null ? '' : `index ${index} (${indexText(index)}), `}${shows}`;
  return section(heading, [...describePixel(pixel), ...files].map(oneLine));
}

/** Each fill rule in words, in the order in which a piece's faces are summed up. */
const FILL_WORDS: Record<FaceDescription['fill'], string> = {
  texture: 'textured',
  color: 'coloured',
  'missing-texture': 'amber (texture not found)',
  none: 'not drawn',
  'bad-vertex': 'left out (bad vertex index)',
  'no-corners': 'left out (no corners)',
  'base-plate': 'left out (base plate)',
  selection: 'hidden (selection)',
};

const pieceName = (name: string, index: number): string => name || `(piece ${index})`;

/** Each piece under its parent, with the lines that join them. */
function branches(piece: PieceDescription, joint = '', stem = ''): { label: string; piece: PieceDescription }[] {
  const children = piece.children.flatMap((child, at) =>
    at < piece.children.length - 1
      ? branches(child, `${stem}├─ `, `${stem}│  `)
      : branches(child, `${stem}└─ `, `${stem}   `),
  );
  return [{ label: joint + pieceName(piece.name, piece.index), piece }, ...children];
}

function treeLines(roots: readonly PieceDescription[]): string[] {
  const rows = roots
    .flatMap((root) => branches(root))
    .map(({ label, piece }) => {
      const { x, y, z } = piece.offset;
      const offset = [x, y, z].map((value) => Number((value / 65536).toFixed(2))).join(', ');
      return [label, offset, `${piece.vertexCount}`, `${piece.primitiveCount}`, summaryOf(piece)];
    });
  return table([['piece', 'offset in pixels', 'vertices', 'primitives', 'fill'], ...rows]);
}

/** A point or a line paints nothing, whatever its fill rule. */
const isMark = ({ fill, corners }: FaceDescription): boolean =>
  fill !== 'selection' && (corners.length === 1 || corners.length === 2);

function summaryOf({ faces, hiddenFace }: PieceDescription): string {
  const marks = faces.filter(isMark).length;
  const parts = Object.entries(FILL_WORDS).map(([fill, words]) => {
    const count = faces.filter((face) => face.fill === fill && !isMark(face)).length;
    return count > 0 && `${fill === 'selection' ? `face ${hiddenFace}` : count} ${words}`;
  });
  return [...parts, marks > 0 && `${marks} ${marks === 1 ? 'point or line' : 'points or lines'}`]
    .filter(Boolean)
    .join(', ');
}

function faceSections(roots: readonly PieceDescription[]): string[] {
  const pieces = roots.flatMap((root) => branches(root)).filter(({ piece }) => piece.faces.length > 0);
  return pieces.map(({ piece: { name, index, faces } }) => {
    const rows = faces.map((face) => [
      `${face.index}`,
      FILL_WORDS[face.fill],
      face.texture === '' ? '""' : (face.texture ?? ''),
      face.color === null ? '' : indexText(face.color),
      face.corners.join(' '),
    ]);
    return section(
      `Faces of ${pieceName(name, index)}`,
      table([['face', 'fill', 'texture', 'colour', 'corners'], ...rows]),
    );
  });
}

const PAGE_WIDTH = 100;
/** One very long cell must not push the rest of every row aside. */
const WIDEST_COLUMN = 48;

/** Rows of cells in aligned columns. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach(({ length }, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(length, WIDEST_COLUMN));
    });
  }
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

/** Names that fill lines as a paragraph does. */
function wrapped(names: readonly string[]): string[] {
  const lines: string[] = [];
  names.forEach((name, at) => {
    const word = oneLine(name) + (at < names.length - 1 ? ',' : '');
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < PAGE_WIDTH) lines[last] += ` ${word}`;
    else lines.push(word);
  });
  return lines;
}

function section(heading: string, lines: readonly string[]): string {
  return [oneLine(heading), ...lines.map((line) => `  ${line}`)].join('\n');
}

const page = (sections: readonly (string | false | null)[]): string => sections.filter(Boolean).join('\n\n');
