import type { Subject } from '../assets/subject.js';
import { isModel } from '../assets/subject.js';
import type { Picture } from '../formats/picture.js';
import type { FullLook } from '../look/look.js';
import type { Fill } from '../model/engines.js';
import type { Effect, Origin, Sample, Thing } from '../raster/image.js';
import { renderRequest, requestFor } from './render.js';
import type { Tracer } from './view.js';

/** What one face put into a pixel. */
export interface FaceSample {
  /** The subject's name, or its product's. */
  subject: string;
  piece: string;
  /** The piece's position in `Model.pieces`, since names can repeat. */
  pieceIndex: number;
  /** The primitive's position in its piece, as stored in the file. */
  face: number;
  fill: Fill;
  /** The name in the model, also when it was not found. */
  texture?: string;
  textureFile?: string;
  frame?: number;
  texel?: { u: number; v: number };
  /** The palette index before shading. Index 1 makes a hole. */
  color: number;
  shadeRow?: number;
  key?: number;
  /** On a map or scene: the unit or feature that it is a part of. */
  thing?: Thing;
}

export interface Provenance {
  /** None where nothing was drawn, and several where samples were mixed. */
  samples: FaceSample[];
  effects: Effect[];
  /** On a map or scene: what shows here, the topmost first. There are several under a shadow or cloak. */
  things?: Thing[];
}

export interface Explanation {
  /** The still, the sheet, or an animation's first frame. */
  picture: Picture;
  /** Outside the picture, nothing was drawn. */
  at(x: number, y: number): Provenance;
  /**
   * For going over many pixels when only their faces and effects matter: pixels that have the same ones may share one
   * call of `describe`. With `middleOnly`, a thumbnail's pixel is taken for its middle sample, if that is painted.
   */
  byFaces<T extends object>(describe: (provenance: Provenance) => T, middleOnly: boolean): (x: number, y: number) => T;
}

/** Draws a picture, and can say what drew each of its pixels. The recording is made when first asked for. */
export function explain(subject: Subject, look: FullLook): Explanation {
  const request = requestFor(subject, look);
  const { pictures, canvas, sheet, trace } = renderRequest(request);
  const { width, height } = canvas.box;
  const [picture] = pictures;
  // A sheet is asked row by row, so the tracers of one row of its cells are kept.
  const tracers: { cell: number; tracer: Tracer }[] = [];

  function originOf(pictureX: number, pictureY: number, middleOnly: boolean): Origin {
    if (pictureX < 0 || pictureY < 0 || pictureX >= picture.width || pictureY >= picture.height) return undefined;
    const x = Math.floor(pictureX / request.zoom);
    const y = Math.floor(pictureY / request.zoom);
    const column = Math.floor(x / width);
    const cell = Math.floor(y / height) * (sheet?.columns ?? 1) + column;
    if (cell >= (sheet?.count ?? 1)) return undefined;
    if (tracers[column]?.cell !== cell) tracers[column] = { cell, tracer: trace(cell) };
    return tracers[column].tracer(x % width, y % height, middleOnly);
  }

  return {
    picture,
    at: (x, y) => provenanceOf(originOf(x, y, false)),
    byFaces(describe, middleOnly) {
      // A battlefield has too many things for their mixes to be kept.
      if (!isModel(subject)) return (x, y) => describe(provenanceOf(originOf(x, y, false)));
      const empty = new Mix<ReturnType<typeof describe>>([]);
      return (x, y) => {
        const mix = empty.with(originOf(x, y, middleOnly));
        mix.description ??= describe(provenanceOf(mix.parts));
        return mix.description;
      };
    },
  };
}

/** Some faces, each with one sample, and some effects. Adding the same ones in the same order gives the same object. */
class Mix<T> {
  description: T | undefined;
  private readonly next = new Map<unknown, Mix<T>>();

  constructor(readonly parts: (Sample | Effect)[]) {
    for (const part of parts) this.next.set(typeof part === 'string' ? part : part.face, this);
  }

  with(origin: Origin): Mix<T> {
    if (origin === undefined) return this;
    if (Array.isArray(origin)) {
      let mix: Mix<T> = this;
      for (const part of origin) mix = mix.with(part);
      return mix;
    }
    const part = origin as Sample | Effect;
    const key = typeof part === 'string' ? part : part.face;
    const known = this.next.get(key);
    if (known) return known;
    const mix = new Mix<T>([...this.parts, part]);
    this.next.set(key, mix);
    return mix;
  }
}

export function provenanceOf(origin: Origin): Provenance {
  const provenance: Provenance = { samples: [], effects: [] };
  let last: Sample | undefined;
  let thing: Thing | undefined;
  function collect(part: Origin): void {
    if (part === undefined) return;
    if (typeof part === 'string') {
      if (!provenance.effects.includes(part)) provenance.effects.push(part);
    } else if ('face' in part) {
      const sample = part === last ? provenance.samples[provenance.samples.length - 1] : describeSample(part);
      if (provenance.things) sample.thing = thing;
      provenance.samples.push(sample);
      last = part;
    } else if ('type' in part) {
      thing = part;
      provenance.things ??= [];
      if (!provenance.things.includes(part)) provenance.things.push(part);
    } else part.forEach(collect);
  }
  collect(origin);
  return provenance;
}

function describeSample({ owner, piece, face, frame, texel, color, shadeRow, key }: Sample): FaceSample {
  const width = frame === undefined ? undefined : face.texture?.frames[frame].width;
  return {
    subject: owner.name,
    piece: owner.mesh.pieces[piece].name,
    pieceIndex: piece,
    face: face.index,
    fill: face.fill,
    texture: face.fill === 'texture' || face.fill === 'missing-texture' ? face.textureName : undefined,
    textureFile: face.texture?.file,
    frame,
    texel: width === undefined ? undefined : { u: texel % width, v: Math.floor(texel / width) },
    color,
    shadeRow,
    key,
  };
}
