import type { Kind } from '../../assets/kinds.js';
import type { UnitRelations } from '../../assets/relations.js';
import type { AssetStore } from '../../assets/store.js';
import type { ModelSubject } from '../../assets/subject.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { Piece } from '../../formats/3do.js';
import type { Point } from '../../formats/picture.js';
import { foldCase } from '../../formats/text.js';
import type { FullLook } from '../../look/look.js';
import type { Engine, Fill } from '../../model/engines.js';
import type { Face, MeshPiece, OmittedFace } from '../../model/mesh.js';
import type { Orientation, PiecePose, PosedMesh } from '../../model/pose.js';
import type { Texture } from '../../model/texture.js';
import type { Traits } from '../../model/traits.js';
import type { Vector } from '../../model/vector.js';
import { posedVertices } from '../../raster/draw.js';
import type { Action } from '../../script/actions.js';
import { bindPieces } from '../../script/pieces.js';
import { buildDrawCall } from '../../views/model/draw-calls.js';
import { simulate } from '../../views/model/simulate.js';
import { renderRequest, requestFor } from '../../views/render.js';
import type { PoseChoice } from '../../views/showcase/best-pose.js';
import type { Rendering } from '../../views/view.js';

/** The data of `inspect --json`. Programs read these fields, so none may be renamed. */
export interface SubjectDescription extends Partial<UnitRelations> {
  name: string;
  kind: Kind;
  title: string;
  description: string;
  side: string;
  engine: Engine;
  files: { definition: string | null; model: string; script: string | null };
  traits: Traits;
  root: PieceDescription;
  rootSiblings: PieceDescription[];
  totalPieces: number;
  totalVertices: number;
  totalPrimitives: number;
  textures: TextureDescription[];
  script: { functions: string[]; pieces: string[]; statics: number } | null;
  /** Of the picture that `render` gives for the look; null if that is past a limit. */
  width: number | null;
  height: number | null;
  hotspot: Point | null;
  /** Since creation, also when an action is given. */
  tick: number;
  action: Action | null;
  orientation: Orientation;
  /** These two only in the showcase view. It chooses no pose if the look gives one. */
  setting?: Rendering['setting'];
  land?: Rendering['land'];
  chosenPose?: Pick<PoseChoice, 'pose' | 'reason'> | null;
  /** The pose. Slots are drawn last to first. */
  slots: SlotDescription[];
  warnings: Finding[];
}

export interface TextureDescription {
  name: string;
  /** The file that supplied it. The other fields are null if none did, or its entry cannot be used. */
  file: string | null;
  kind: Texture['kind'] | null;
  width: number | null;
  height: number | null;
  frames: number | null;
  /** How many primitives name it. */
  faces: number;
}

export interface SlotDescription extends Omit<PiecePose, 'piece'> {
  piece: string;
  pieceIndex: number;
  /** The name by which the script drives this piece. */
  scriptName: string | null;
  /** With `--vertices`: posed, in 16.16. */
  vertices?: Vector[];
}

/** With several frames, the pose is that of the first. */
export function describeSubject(
  store: AssetStore,
  subject: ModelSubject,
  look: FullLook,
  withVertices = false,
): SubjectDescription {
  const { name, kind, title, description, side, traits, model, script } = subject;
  const request = requestFor(subject, look);
  const { timeline, activity, orientation, appearance } = request;
  const drawn = attempt(() => renderRequest(request));
  // A model too large to draw is just what one wants to look into.
  if (drawn instanceof TaRasterError && drawn.code !== 'limit') throw drawn;
  const result = drawn instanceof TaRasterError ? undefined : drawn;
  const picture = result?.pictures[0];
  const choice = request.view === 'showcase' ? request.choice : undefined;
  const { states, warnings } = simulate({ ...request, timeline: { ...timeline, frames: 1 } });
  const [root, ...rootSiblings] = describePieces(subject);
  return {
    name,
    kind,
    title,
    description,
    side,
    ...(kind === 'unit' && store.relations.of(name)),
    engine: store.engine,
    files: { definition: subject.definitionFile ?? null, model: subject.file, script: subject.scriptFile ?? null },
    traits,
    root,
    rootSiblings,
    totalPieces: model.pieces.length,
    totalVertices: model.totalVertices,
    totalPrimitives: model.totalPrimitives,
    textures: describeTextures(store, subject),
    script: script
      ? { functions: script.functions.map((each) => each.name), pieces: script.pieceNames, statics: script.staticCount }
      : null,
    width: picture?.width ?? null,
    height: picture?.height ?? null,
    hotspot: picture?.hotspot ?? null,
    tick: timeline.tick,
    action: activity.action ?? null,
    orientation,
    ...(result?.setting && {
      setting: result.setting,
      land: result.land,
      chosenPose: choice ? { pose: choice.pose, reason: choice.reason } : null,
    }),
    slots: describeSlots(
      subject,
      buildDrawCall(states[0], orientation, appearance).unit,
      activity.script,
      withVertices,
    ),
    warnings: picture?.warnings ?? warnings,
  };
}

function describeTextures({ textures }: AssetStore, { model, colors }: ModelSubject): TextureDescription[] {
  const uses = new Map<string, number>();
  for (const { texture = '' } of model.pieces.flatMap(({ primitives }) => primitives)) {
    uses.set(foldCase(texture), (uses.get(foldCase(texture)) ?? 0) + 1);
  }
  return model.textures.map((name) => {
    const { file, texture } = textures.match(name, colors);
    return {
      name,
      file: file?.shown ?? null,
      kind: texture?.kind ?? null,
      width: texture?.frames[0].width ?? null,
      height: texture?.frames[0].height ?? null,
      frames: texture?.frames.length ?? null,
      faces: uses.get(foldCase(name)) ?? 0,
    };
  });
}

function describeSlots(
  { mesh, script }: ModelSubject,
  posed: PosedMesh,
  scripted: boolean,
  withVertices: boolean,
): SlotDescription[] {
  // A pose file may reorder the slots, and in Spring a name may have none.
  const bound = scripted && script ? bindPieces(mesh, script).slots : [];
  const scriptNames = new Map(bound.map((piece, slot) => [piece, script?.pieceNames[slot]]));
  const vertices = withVertices && posedVertices(posed);
  return posed.pose.map(({ piece, ...state }) => ({
    piece: mesh.pieces[piece].name,
    pieceIndex: piece,
    scriptName: scriptNames.get(piece) ?? null,
    ...state,
    ...(vertices && { vertices: verticesOf(mesh.pieces[piece], vertices) }),
  }));
}

function verticesOf({ firstVertex, vertexCount }: MeshPiece, all: Int32Array): Vector[] {
  return Array.from({ length: vertexCount }, (_, vertex) => {
    const at = (firstVertex + vertex) * 3;
    return [all[at], all[at + 1], all[at + 2]];
  });
}

export interface PieceDescription {
  name: string;
  /** Its position in the file's order of pieces, since names can repeat. */
  index: number;
  /** From the parent's origin, in 16.16, as in the file. */
  offset: Piece['offset'];
  vertexCount: number;
  primitiveCount: number;
  /** The selection index as stored; −1 is none. */
  selection: number;
  /** The face that the selection index hides, by the engine's rules. */
  hiddenFace: number | null;
  /** Every primitive, in the file's order. */
  faces: FaceDescription[];
  /** The faces that take part in drawing, in the order in which they are drawn. */
  drawOrder: number[];
  children: PieceDescription[];
}

export interface FaceDescription {
  index: number;
  /** Indices into the piece's vertices. */
  corners: number[];
  /** The fill rule that applies, or why the face is left out altogether. */
  fill: Fill | OmittedFace['reason'];
  /** The name in the model, whether or not it is drawn. */
  texture: string | null;
  /** The palette index of a flat fill. */
  color: number | null;
}

/** The root, then its siblings, each with its descendants. */
function describePieces({ model, mesh }: ModelSubject): PieceDescription[] {
  const pieces = model.pieces.map((piece, index) => describePiece(piece, mesh.pieces[index], index));
  const roots: PieceDescription[] = [];
  for (const piece of pieces) (pieces[mesh.pieces[piece.index].parent]?.children ?? roots).push(piece);
  return roots;
}

function describePiece(piece: Piece, { faces, omitted, vertexCount }: MeshPiece, index: number): PieceDescription {
  const { name, offset, primitives, selection } = piece;
  const describe = (face: Face | OmittedFace): FaceDescription => ({
    index: face.index,
    corners: primitives[face.index].corners,
    fill: 'fill' in face ? face.fill : face.reason,
    texture: primitives[face.index].texture ?? null,
    color: 'fill' in face && (face.fill === 'color' || face.fill === 'missing-texture') ? face.color : null,
  });
  return {
    name,
    index,
    offset,
    vertexCount,
    primitiveCount: primitives.length,
    selection,
    hiddenFace: omitted.find(({ reason }) => reason === 'selection')?.index ?? null,
    faces: [...faces, ...omitted].map(describe).sort((a, b) => a.index - b.index),
    drawOrder: faces.map((face) => face.index),
    children: [],
  };
}
