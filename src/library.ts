// Subjects and drawing, as the library's users see them.

import type { Kind } from './assets/kinds.js';
import type { AssetStore } from './assets/store.js';
import { isModel, type Subject as LoadedSubject } from './assets/subject.js';
import { usageError } from './diagnostics/error.js';
import type { Model, Piece } from './formats/3do.js';
import type { Picture } from './formats/picture.js';
import type { Scene } from './formats/scene.js';
import type { FrameOptions, Look } from './look/look.js';
import { renderRequest, requestFor } from './views/render.js';

/** A source with the layers beneath it. */
export interface Assets {
  /** Sorted, in lower case. By default the source's own units, or its models if it has no units. */
  list(options?: { kind?: Kind; allLayers?: boolean }): string[];
  /** Takes a name from any layer, in any letter case. By default it is tried as each kind in turn. */
  load(name: string, options?: { kind?: Kind }): Subject;
  /** Takes what a scene file holds, and finds its map, units and features in these layers. */
  loadScene(scene: Scene): Subject;
  /** Closes the archives. Load all that you need first. */
  close(): void;
}

/** Something to draw, as `Assets.load` gives it. */
export interface Subject {
  /** In lower case. */
  readonly name: string;
  readonly kind: Kind;
  /** It is empty for a kind that has none. */
  readonly model: Model;
}

/** @internal */
export function assetsOf(store: AssetStore): Assets {
  const withModel = (subject: LoadedSubject): Subject =>
    isModel(subject) ? subject : Object.assign(subject, { model: emptyModel() });
  return {
    list: (options) => store.list(options),
    load: (name, options) => withModel(store.load(name, options)),
    loadScene: (scene) => withModel(store.loadScene(scene)),
    close: () => store.close(),
  };
}

function emptyModel(): Model {
  const offset = { x: 0, y: 0, z: 0 };
  const root: Piece = { name: '', offset, vertices: new Int32Array(), primitives: [], selection: -1, children: [] };
  return { root, rootSiblings: [], pieces: [root], totalVertices: 0, totalPrimitives: 0, textures: [] };
}

/** Draws one picture of a subject: the game's exact pixels, or with `size` a thumbnail. */
export function render(subject: Omit<Subject, 'model'>, look: Look = {}): Picture {
  const request = requestFor(loaded(subject), look);
  if (request.timeline.frames * request.directions > 1)
    throw usageError('render() draws one picture. Use renderFrames().');
  return renderRequest(request).pictures[0];
}

/** Draws each frame of each direction in turn, all of one size and hotspot; with `sheet`, one picture of them all. */
export function renderFrames(subject: Omit<Subject, 'model'>, look: Look & FrameOptions): Picture[] {
  return renderRequest(requestFor(loaded(subject), look)).pictures;
}

function loaded(subject: Pick<Subject, 'kind'>): LoadedSubject {
  if (typeof subject === 'object' && subject !== null && 'sources' in subject) return subject as LoadedSubject;
  throw usageError('The subject must come from openAssets(source).load(name).');
}
