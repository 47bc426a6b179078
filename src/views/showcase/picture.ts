// The showcase view from end to end: bodies and a look go in, and RGBA pixels come out.

import { type Picture, type Point, rgbaOf } from '../../formats/picture.js';
import { keepRecent } from '../../model/cache.js';
import type { Face } from '../../model/mesh.js';
import type { Setting } from '../../model/traits.js';
import { radians } from '../../model/vector.js';
import type { Origin, SavedImage } from '../../raster/image.js';
import { type Address, floats, scope } from '../../raster/memory.js';
import { axesAt } from '../thumbnail/camera.js';
import type { Body } from './body.js';
import { COVER, drawWorld, type Environment, faceAt, PIXEL_WORDS, packWorld, SHADOW, type World } from './draw.js';
import { finish, resized, type Surround } from './finish.js';
import { CAMERA_AZIMUTH, DEFAULT_ELEVATION, type Floor, fitCamera, projectPoint, type Shot } from './framing.js';
import { CLIMATES, horizonAt, paintScenery } from './scenery.js';

export const DEFAULT_FOV = 38;
/** From the viewer's left, so that the nose is lit and the shadow falls in plain sight. */
export const DEFAULT_SUN = [-62, 45] as const;

/** A showcase look, with its setting chosen and its pictures read. */
export interface Showcase extends Shot {
  samples: number;
  /** Decides the light and the floor, also where no scenery is painted. */
  setting: Setting;
  floor: Floor;
  /** What is behind the unit: the setting's scenery, a picture fitted to the frame, or nothing. */
  behind: 'scenery' | Picture | undefined;
  ground: Picture | undefined;
  overlay: Picture | undefined;
  /** Degrees to the right of the camera, and above the ground. */
  sun: readonly [azimuth: number, elevation: number];
  hasShadow: boolean;
  neutralTeam: boolean;
}

export interface ShowcaseDrawing {
  /** RGBA, for each body. */
  pixels: Uint8Array[];
  hotspot: Point;
  /** Undefined if nothing shows. */
  fitScale: number | undefined;
  trace(body: number): SavedImage;
}

/** The side of the sun's depth map, as a multiple of the picture's, and its bounds. */
const MAP_SIDES = { times: 3, least: 192, most: 2048 };
const CLOAKED_OPACITY = 0.5;

export function drawShowcase(bodies: readonly Body[], look: Showcase): ShowcaseDrawing {
  const { width, height, samples, floor, setting } = look;
  const { lens, sphere, fitScale } = fitCamera(bodies, floor, look);
  const { shading, cloaked } = bodies[0].call;
  const climate = CLIMATES[setting];
  const [sunAzimuth, sunElevation] = look.sun;
  const light = {
    daylight: climate.daylight,
    sun: axesAt(CAMERA_AZIMUTH + sunAzimuth, sunElevation),
    toFill: axesAt(CAMERA_AZIMUTH + (sunAzimuth > 0 ? -35 : 35), 15).toViewer,
    toViewer: lens.axes.toViewer,
    mapSide: Math.max(MAP_SIDES.least, Math.min(MAP_SIDES.most, MAP_SIDES.times * Math.max(width, height))),
  };
  const around: Environment = {
    sphere,
    light: shading ? light : undefined,
    floor: floor.height,
    visibleDepth: floor.visibleDepth,
    neutralTeam: look.neutralTeam,
  };
  const surround: Surround = {
    width,
    height,
    climate,
    behind: behindOf(look),
    above: look.overlay && fitted(look.overlay, width, height, false),
    horizon: look.behind === 'scenery' ? horizonAt(look.elevation ?? DEFAULT_ELEVATION) : undefined,
    hasShadow: look.hasShadow,
    isLit: shading,
    opacity: cloaked ? CLOAKED_OPACITY : 1,
  };
  const reflects = setting === 'sea' && look.behind !== undefined;

  let painted = false;
  const pixels = bodies.map((body) =>
    scope(() => {
      const world = packWorld(body, around);
      const drawn = drawWorld(world, lens, width, height, samples);
      const mirror = reflects ? drawWorld(world, lens, width, height, Math.min(2, samples), true) : undefined;
      painted ||= isPainted(drawn, width * height);
      return finish(drawn, mirror, surround);
    }),
  );
  const [x, y] = projectPoint(lens, [-sphere.center[0], -sphere.center[1], -sphere.center[2]]).map(
    (place) => Math.round(place) | 0,
  );
  return {
    pixels,
    hotspot: { x, y },
    fitScale: painted ? fitScale : undefined,
    trace: (body) =>
      scope(() => {
        const world = packWorld(bodies[body], around);
        return traced(bodies[body], world, drawWorld(world, lens, width, height, samples), look);
      }),
  };
}

function isPainted(drawn: Address, area: number): boolean {
  for (let pixel = 0; pixel < area; pixel++) if (floats[(drawn >> 2) + pixel * PIXEL_WORDS + COVER] > 0) return true;
  return false;
}

/** One sample of each pixel, and whether a shadow lies on it. */
function traced({ call }: Body, world: World, drawn: Address, { width, height, hasShadow }: Showcase): SavedImage {
  const origins = Array.from({ length: width * height }, (_, pixel): Origin => {
    const at = (drawn >> 2) + pixel * PIXEL_WORDS;
    const shadow = hasShadow && floats[at + SHADOW] > 0 && floats[at + COVER] < 1 ? 'shadow' : undefined;
    const found = faceAt(world, drawn, pixel);
    if (!found) return shadow;
    const { face, piece, frame, picture } = found.face;
    const color = picture ? picture.pixels[found.texel] : face.color;
    return [
      { owner: call.unit, piece, face, frame, texel: found.texel, color, shadeRow: undefined, key: undefined },
      shadow,
    ];
  });
  return {
    left: 0,
    top: 0,
    width,
    height,
    colors: new Uint8Array(width * height),
    origins: { at: (pixel) => origins[pixel] },
  };
}

/** A batch needs the same few sceneries over and over. */
const MOST_KEPT = 8;
const kept = new WeakMap<object, Map<string, Float32Array>>();

function remembered(owner: object, key: unknown[], make: () => Float32Array): Float32Array {
  const byKey = kept.get(owner) ?? new Map<string, Float32Array>();
  const made = byKey.get(key.join()) ?? make();
  kept.set(owner, byKey);
  keepRecent(byKey, key.join(), made, MOST_KEPT);
  return made;
}

const fitted = (picture: Picture, width: number, height: number, crop: boolean): Float32Array =>
  remembered(picture, [width, height, crop], () => resized(picture, width, height, crop));

function behindOf({
  behind,
  setting,
  width,
  height,
  elevation = DEFAULT_ELEVATION,
  sun,
  ground,
}: Showcase): Float32Array {
  if (behind === undefined) return new Float32Array(width * height * 4);
  if (behind !== 'scenery') return fitted(behind, width, height, true);
  const sunSide = Math.sin(radians(sun[0]));
  // A plain colour comes as a new picture each time.
  const isPlain = !ground || ground.pixels.length === 4;
  const key = [setting, width, height, elevation, sunSide, isPlain && ground?.pixels];
  return remembered(isPlain ? CLIMATES : ground, key, () => {
    const texture = ground && { width: ground.width, height: ground.height, rgba: rgbaOf(ground) };
    return paintScenery({ setting, width, height, elevation, sunSide, ground: texture });
  });
}

const MEASURING_SIDE = 72;

/** How much of a body the default camera sees. */
export interface Exposure {
  /** The faces that show, with the area that each takes, in square game pixels; and their sum. */
  areas: Map<Face, number>;
  area: number;
  /** How much of a picture that is fitted to it it fills. */
  share: number;
}

export function exposureOf(body: Body): Exposure {
  const side = MEASURING_SIDE;
  const shot = { width: side, height: side, elevation: DEFAULT_ELEVATION, fov: 0, margin: 0, scale: undefined };
  const { lens, sphere } = fitCamera([body], { height: undefined, visibleDepth: 0 }, shot);
  // What a structure keeps under the ground is no part of its looks.
  const floor = body.call.unit.structure ? Math.min(-1, body.bounds.most[1] - 1) : undefined;
  const pixelArea = 1 / (lens.scale * lens.scale);
  const areas = new Map<Face, number>();
  let pixels = 0;
  scope(() => {
    const world = packWorld(body, { sphere, light: undefined, floor, visibleDepth: 0, neutralTeam: false });
    const drawn = drawWorld(world, lens, side, side, 1);
    for (let pixel = 0; pixel < side * side; pixel++) {
      const face = faceAt(world, drawn, pixel)?.face.face;
      if (!face) continue;
      areas.set(face, (areas.get(face) ?? 0) + pixelArea);
      pixels++;
    }
  });
  return { areas, area: pixels * pixelArea, share: pixels / (side * side) };
}
