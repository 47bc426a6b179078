import { type Finding, findingOf, withDetails } from '../diagnostics/finding.js';
import { option } from '../diagnostics/option-names.js';
import type { CoreRuleName } from '../diagnostics/rules.js';
import { someOf } from '../diagnostics/words.js';
import type { Model, Piece, Primitive } from '../formats/3do.js';
import { foldCase } from '../formats/text.js';
import { type Face, type Mesh, namesMissingVertex } from '../model/mesh.js';
import type { TextureMatch } from './textures.js';

/** What the findings about textures need to know. */
interface TextureFacts {
  /** For every name in the model but the empty one. */
  matches: readonly TextureMatch[];
  match(name: string): TextureMatch;
  /** What to do about a name that is not found: sentences to append, with a leading space. */
  advise(name: string): string;
}

interface FaceFault {
  rule: CoreRuleName;
  face: number;
  problem: string;
  texture?: string;
}

const AMBER = 'amber (index 0xd1)';

/** Out-of-range indices, once a piece. */
export function indexFindings(model: Model, mesh: Mesh, file: string): Finding[] {
  return model.pieces.flatMap((piece, at) => {
    // A face with either fault is never among those that are drawn.
    if (mesh.pieces[at].omitted.length === 0) return [];
    const hidden = mesh.pieces[at].omitted.find(({ reason }) => reason === 'selection')?.index;
    return [selectionFault(piece, hidden), vertexFault(piece, hidden)].flatMap((fault) =>
      fault ? faceFinding(fault, file, piece.name) : [],
    );
  });
}

function selectionFault({ selection, primitives }: Piece, hidden: number | undefined): FaceFault | undefined {
  if (hidden === undefined || hidden === selection) return undefined;
  const problem =
    `the selection index ${selection} is outside 0..${primitives.length - 1}, so face 0 is hidden instead. ` +
    'The game does not check the index. Choose a selection face, or set it to -1.';
  return { rule: 'selection-out-of-range', face: hidden, problem };
}

function vertexFault(piece: Piece, hidden: number | undefined): FaceFault | undefined {
  const { primitives, vertices } = piece;
  const isBad = (primitive: Primitive): boolean => namesMissingVertex(primitive, piece);
  const face = primitives.findIndex(isBad);
  if (face < 0) return undefined;
  const more = primitives.filter(isBad).length - 1;
  const faces = more === 0 ? `face ${face} names` : `face ${face} and ${more} more name`;
  const outcome =
    more === 0 && face === hidden
      ? 'It is the selection face, and so is not drawn.'
      : 'Such a face is skipped here, and drawn from stray bytes in the game.';
  const problem = `${faces} a vertex that the piece lacks (it has ${vertices.length / 3}). ${outcome} Export the model again.`;
  return { rule: 'bad-vertex-index', face, problem };
}

function faceFinding({ rule, problem, ...place }: FaceFault, file: string, piece: string): Finding {
  return findingOf(rule, file, problem, { severity: 'warning', piece, ...place });
}

/** Sentences to append for textures that are not found, given the empty files that may have held them. */
export const emptyFileAdvice = (files: readonly string[]): string =>
  ` The cause may be that ${someOf(files)} ${files.length === 1 ? 'is' : 'are'} empty. Restore ${files.length === 1 ? 'that file' : 'those files'}, or add what is missing to another.`;

const isSound = ({ texture, packed, misnamed, faults }: TextureMatch): boolean =>
  texture !== undefined && !packed && !misnamed && faults.length === 0;

const hasEmptyName = ({ textureName }: Face): boolean => textureName === '';

/** Missing, misnamed, damaged and packed textures, once a name, at the first face that shows it. */
export function textureFindings(mesh: Mesh, file: string, facts: TextureFacts): Finding[] {
  // Most models have nothing to report, and their faces need not be looked up one by one.
  if (facts.matches.every(isSound) && !mesh.pieces.some(({ faces }) => faces.some(hasEmptyName))) return [];
  const seen = new Set<string>();
  const fileFaults = new Set<Finding>();
  const findings: Finding[] = [];
  for (const { name: piece, faces } of mesh.pieces) {
    for (const { index: face, corners, fill, textureName } of faces) {
      // A point or a line paints nothing.
      if (corners.length < 3) continue;
      if (textureName === undefined || (fill !== 'texture' && fill !== 'missing-texture')) continue;
      const key = foldCase(textureName);
      if (seen.has(key)) continue;
      seen.add(key);
      const match = facts.match(textureName);
      for (const fault of match.faults) fileFaults.add(fault);
      // Spring reads no GAF: one only stands in for its own textures.
      const fault = faultOf(textureName, mesh.engine === 'spring' ? { ...match, packed: false } : match, facts);
      if (fault) findings.push(withDetails(faceFinding({ ...fault, face }, file, piece), { names: [key] }));
    }
  }
  return [...fileFaults, ...findings];
}

function faultOf(name: string, match: TextureMatch, facts: TextureFacts): Omit<FaceFault, 'face'> | undefined {
  const { texture, packed, misnamed, damage, file } = match;
  if (damage) {
    return {
      rule: 'damaged-texture',
      texture: name,
      problem: `texture ${name} is damaged, so it draws ${AMBER}. ${damage.message}`,
    };
  }
  if (packed) {
    const outcome = 'It is unpacked here, but the game draws garbage. Save it without compression or sub-frames.';
    return {
      rule: 'packed-texture',
      texture: name,
      problem: `texture ${name} is stored packed in ${file?.shown}. ${outcome}`,
    };
  }
  if (misnamed) {
    const problem = `texture ${name} is drawn from ${file?.shown}, but ${misnamed}. Rename the file, or change the list.`;
    return { rule: 'misnamed-texture', texture: name, problem };
  }
  if (texture) return undefined;
  if (name === '') {
    const advice = `Upspring writes such names: give the face a texture, or use ${option('engine', 'spring')} for a Spring mod.`;
    return {
      rule: 'missing-texture',
      texture: name,
      problem: `a texture name is empty, so its faces draw ${AMBER}. ${advice}`,
    };
  }
  const problem = file
    ? `texture ${name} has no frames in ${file.shown}, so it draws ${AMBER}. Give it a frame, or remove it there.`
    : `texture ${name} is not found, so it draws ${AMBER}.${facts.advise(name)}`;
  return { rule: 'missing-texture', texture: name, problem };
}
