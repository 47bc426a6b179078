import { counted, indexText } from '../../diagnostics/words.js';
import type { PixelDescription } from '../../inspect/pixel.js';
import { describePixel } from '../../inspect/pixel.js';
import type { SlotDescription, SubjectDescription, TextureDescription } from '../../inspect/subject.js';
import { oneLine } from '../terminal.js';
import { page, section, table, wrapped } from './layout.js';
import { faceSections, pieceName, treeLines } from './piece-text.js';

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
    ['definition', files.definition],
    ['model', files.model],
    ['script', files.script],
    ['engine', engine],
    ['body', kind === 'weapon' ? 'projectile' : [...body, ...(traits.digger ? ['digger'] : [])].join(', ')],
    ['picture', hotspot ? `${width}×${height}, hotspot ${hotspot.x},${hotspot.y}` : 'too large to draw'],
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

export function pixelText(pixel: PixelDescription): string {
  const { x, y, index, color, alpha, samples } = pixel;
  const shows = alpha === 0 ? 'transparent' : `${color}${alpha < 255 ? `, alpha ${alpha}` : ''}`;
  const files = new Set(
    samples.flatMap(({ texture, textureFile }) => (textureFile ? `texture ${texture} is from ${textureFile}` : [])),
  );
  const heading = `Pixel ${x},${y}: ${index === null ? '' : `index ${index} (${indexText(index)}), `}${shows}`;
  return section(heading, [...describePixel(pixel), ...files].map(oneLine));
}
