import type { Model } from '../formats/3do.js';
import { foldCase } from '../formats/names.js';
import type { Mesh } from '../model/mesh.js';
import type { Finding } from '../problems/finding.js';
import type { TextureMatch } from './textures/textures.js';

/** What the findings about textures need to know. */
export interface TextureFacts {
  match(name: string): TextureMatch;
  /** What to do about a name that is not found: sentences to append, with a leading space. */
  advise(name: string): string;
}

const AMBER = 'amber (index 0xd1)';

/** Out-of-range indices, once a piece. */
export function indexFindings(model: Model, mesh: Mesh, file: string): Finding[] {
  return mesh.pieces.flatMap(({ name: piece, omitted, vertexCount }, at) => {
    const { selection, primitives } = model.pieces[at];
    const findings: Finding[] = [];
    const isOutOfRange = selection < -1 || selection >= primitives.length;
    if (isOutOfRange && omitted.some(({ reason }) => reason === 'selection')) {
      const problem = `the selection index ${selection} names none of its ${primitives.length} faces, so face 0 is hidden`;
      const message = `${file}: piece ${piece}: ${problem}. The game does not check it. Choose a selection face, or -1.`;
      findings.push({ rule: 'selection-out-of-range', severity: 'warning', message, file, piece, face: 0 });
    }
    const bad = omitted.filter(({ reason }) => reason === 'bad-vertex').map(({ index }) => index);
    if (bad.length > 0) {
      const face = bad.reduce((least, index) => Math.min(least, index));
      const faces = bad.length === 1 ? `face ${face} names` : `face ${face} and ${bad.length - 1} more name`;
      const outcome = 'Such a face is skipped here, and drawn from stray bytes in the game. Export the model again.';
      const message = `${file}: piece ${piece}: ${faces} a vertex past the piece's ${vertexCount}. ${outcome}`;
      findings.push({ rule: 'bad-vertex-index', severity: 'warning', message, file, piece, face });
    }
    return findings;
  });
}

/** Missing, damaged and packed textures, once a name, at the first face that shows it. */
export function textureFindings(mesh: Mesh, file: string, facts: TextureFacts): Finding[] {
  const seen = new Set<string>();
  const fileFaults = new Set<Finding>();
  const findings: Finding[] = [];
  for (const { name: piece, faces } of mesh.pieces) {
    for (const { index: face, fill, textureName } of faces) {
      if (textureName === undefined || (fill !== 'texture' && fill !== 'missing-texture')) continue;
      if (seen.size === seen.add(foldCase(textureName)).size) continue;
      const match = facts.match(textureName);
      for (const fault of match.faults) fileFaults.add(fault);
      const fault = faultOf(textureName, match, facts);
      if (!fault) continue;
      const message = `${file}: piece ${piece}: ${fault.problem}`;
      findings.push({ rule: fault.rule, severity: 'warning', message, file, piece, face });
    }
  }
  return [...fileFaults, ...findings];
}

function faultOf(
  name: string,
  match: TextureMatch,
  facts: TextureFacts,
): { rule: string; problem: string } | undefined {
  const { texture, packed, damage, file } = match;
  if (damage) {
    return { rule: 'damaged-texture', problem: `texture ${name} is damaged, so it draws ${AMBER}. ${damage.message}` };
  }
  if (packed) {
    const outcome = 'It is unpacked here, but the game draws garbage. Save it without compression or sub-frames.';
    return { rule: 'packed-texture', problem: `texture ${name} is stored packed in ${file?.shown}. ${outcome}` };
  }
  if (texture) return undefined;
  if (name === '') {
    const advice = 'Upspring writes such names: give the face a texture, or use --engine spring for a Spring mod.';
    return { rule: 'missing-texture', problem: `a texture name is empty, so its faces draw ${AMBER}. ${advice}` };
  }
  const problem = file
    ? `texture ${name} has no frames in ${file.shown}, so it draws ${AMBER}. Give it a frame, or remove it there.`
    : `texture ${name} is not found, so it draws ${AMBER}.${facts.advise(name)}`;
  return { rule: 'missing-texture', problem };
}
