import { type Finding, findingOf } from '../diagnostics/finding.js';
import { option } from '../diagnostics/option-names.js';
import type { CoreRuleName } from '../diagnostics/rules.js';
import { someOf } from '../diagnostics/words.js';
import type { Model, Piece, Primitive } from '../formats/3do.js';
import { foldCase } from '../formats/text.js';
import { type Mesh, namesMissingVertex } from '../model/mesh.js';
import type { TextureMatch } from './textures.js';

const AMBER = 'amber (index 0xd1)';

/** Out-of-range indices, once a piece. */
export function indexFindings(model: Model, mesh: Mesh, file: string): Finding[] {
  return model.pieces.flatMap((piece, at) => {
    // A face with either fault is never among those that are drawn.
    if (mesh.pieces[at].omitted.length === 0) return [];
    const hidden = mesh.pieces[at].omitted.find(({ reason }) => reason === 'selection')?.index;
    return [...selectionFault(piece, hidden, file), ...vertexFault(piece, hidden, file)];
  });
}

function selectionFault({ name, selection, primitives }: Piece, hidden: number | undefined, file: string): Finding[] {
  if (hidden === undefined || hidden === selection) return [];
  const problem =
    `the selection index ${selection} is outside 0..${primitives.length - 1}, so face 0 is hidden instead. ` +
    'The game does not check the index. Choose a selection face, or set it to -1.';
  return [findingOf('selection-out-of-range', file, problem, { severity: 'warning', piece: name, face: hidden })];
}

function vertexFault(piece: Piece, hidden: number | undefined, file: string): Finding[] {
  const { name, primitives, vertices } = piece;
  const isBad = (primitive: Primitive): boolean => namesMissingVertex(primitive, piece);
  const face = primitives.findIndex(isBad);
  if (face < 0) return [];
  const more = primitives.filter(isBad).length - 1;
  const faces = more === 0 ? `face ${face} names` : `face ${face} and ${more} more name`;
  const outcome =
    more === 0 && face === hidden
      ? 'It is the selection face, and so is not drawn.'
      : 'Such a face is skipped here, and drawn from stray bytes in the game.';
  const problem = `${faces} a vertex that the piece lacks (it has ${vertices.length / 3}). ${outcome} Export the model again.`;
  return [findingOf('bad-vertex-index', file, problem, { severity: 'warning', piece: name, face })];
}

/** Sentences to append for textures that are not found, given the empty files that may have held them. */
export const emptyFileAdvice = (files: readonly string[]): string =>
  ` The cause may be that ${someOf(files)} ${files.length === 1 ? 'is' : 'are'} empty. Restore ${files.length === 1 ? 'that file' : 'those files'}, or add what is missing to another.`;

const isSound = ({ texture, packed, misnamed, faults }: TextureMatch): boolean =>
  texture !== undefined && !packed && !misnamed && faults.length === 0;

/**
 * Missing, misnamed, damaged and packed textures, once a name, at the first face that shows it. `advise` says what to do
 * about a name that is not found: sentences to append, with a leading space.
 */
export function textureFindings(
  model: Model,
  mesh: Mesh,
  file: string,
  find: (name: string) => TextureMatch,
  advise: (name: string) => string,
): Finding[] {
  // Most models have nothing to report, and their faces need not be looked up one by one.
  const hasEmptyName = mesh.pieces.some(({ faces }) => faces.some(({ textureName }) => textureName === ''));
  if (!hasEmptyName && model.textures.map(find).every(isSound)) return [];
  const seen = new Set<TextureMatch>();
  const fileFaults = new Set<Finding>();
  const findings: Finding[] = [];
  for (const { name: piece, faces } of mesh.pieces) {
    for (const { index: face, corners, fill, textureName: texture } of faces) {
      // A point or a line paints nothing.
      if (corners.length < 3 || texture === undefined || (fill !== 'texture' && fill !== 'missing-texture')) continue;
      const match = find(texture);
      if (seen.has(match)) continue;
      seen.add(match);
      for (const fault of match.faults) fileFaults.add(fault);
      // Spring reads no GAF: one only stands in for its own textures.
      const fault = faultOf(texture, mesh.engine === 'spring' ? { ...match, packed: false } : match, advise);
      if (!fault) continue;
      const names = [foldCase(texture)];
      findings.push(findingOf(fault[0], file, fault[1], { severity: 'warning', piece, texture, face, names }));
    }
  }
  return [...fileFaults, ...findings];
}

function faultOf(
  name: string,
  { texture, packed, misnamed, damage, file }: TextureMatch,
  advise: (name: string) => string,
): [rule: CoreRuleName, problem: string] | undefined {
  if (damage) return ['damaged-texture', `texture ${name} is damaged, so it draws ${AMBER}. ${damage.message}`];
  if (packed) {
    const outcome = 'It is unpacked here, but the game draws garbage. Save it without compression or sub-frames.';
    return ['packed-texture', `texture ${name} is stored packed in ${file?.shown}. ${outcome}`];
  }
  if (misnamed) {
    const advice = 'Rename the file, or change the list.';
    return ['misnamed-texture', `texture ${name} is drawn from ${file?.shown}, but ${misnamed}. ${advice}`];
  }
  if (texture) return undefined;
  if (name === '') {
    const advice = `Upspring writes such names: give the face a texture, or use ${option('engine', 'spring')} for a Spring mod.`;
    return ['missing-texture', `a texture name is empty, so its faces draw ${AMBER}. ${advice}`];
  }
  const problem = file
    ? `texture ${name} has no frames in ${file.shown}, so it draws ${AMBER}. Give it a frame, or remove it there.`
    : `texture ${name} is not found, so it draws ${AMBER}.${advise(name)}`;
  return ['missing-texture', problem];
}
