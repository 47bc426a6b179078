// The showcase view's picture: bodies and a look go in, and RGBA pixels come out.

import { tracked } from '../../diagnostics/progress.js';
import type { Picture, Point } from '../../formats/picture.js';
import { rgbaOf } from '../../formats/picture.js';
import { keepRecent } from '../../model/cache.js';
import { ZERO } from '../../model/pose.js';
import type { LandName, Setting } from '../../model/traits.js';
import type { Sphere, Vector } from '../../model/vector.js';
import { axesAt, clamp, dot, mix, normalized, radians, scaled, sum } from '../../model/vector.js';
import type { Glow, Surround } from '../../raster/finish.js';
import { finishPicture, seenThrough } from '../../raster/finish.js';
import type { Origin } from '../../raster/image.js';
import { scope } from '../../raster/memory.js';
import { findRipples, type Landscape, paintScenery } from '../../raster/scenery.js';
import type { FaceLight, Facet, Floor, Lens, Lighting } from '../../raster/world.js';
import { drawSolid, packSolid, sampleAt } from '../../raster/world.js';
import { resample } from '../preview.js';
import type { Tracer } from '../view.js';
import type { Body, BodyFace } from './body.js';
import { boundsOf, lightnessOf } from './body.js';
import type { Shot } from './framing.js';
import { CAMERA_AZIMUTH, DEFAULT_ELEVATION, fitCamera } from './framing.js';

export const DEFAULT_FOV = 38;
/** From the viewer's left, so that the nose is lit and the shadow falls in plain sight. */
export const DEFAULT_SUN = [-62, 45] as const;

/** A showcase look, with its setting chosen and its pictures read. */
export interface Showcase extends Shot {
  samples: number;
  /** Decides the light and the floor, also where no scenery is painted. */
  setting: Setting;
  land: LandName;
  floor: Floor;
  /** What is behind the unit: the setting's scenery, a picture fitted to the frame, or nothing. */
  behind: 'scenery' | Picture | undefined;
  ground: Picture | undefined;
  overlay: Picture | undefined;
  /** Degrees to the right of the camera, and above the ground. */
  sun: readonly [azimuth: number, elevation: number];
  hasShadow: boolean;
}

/** All that one picture shows. */
export interface Tableau {
  body: Body;
  glows: Glow[];
}

export interface ShowcaseDrawing {
  /** RGBA, for each tableau. */
  pixels: Iterable<Uint8Array>;
  hotspot: Point;
  /** Undefined if nothing shows. */
  fitScale: number | undefined;
  trace(tableau: number): Tracer;
}

/** How a setting lights a unit. The colours are shares of the light that leaves a texel as it is. */
interface Climate extends Pick<Surround, 'haze' | 'haziness'> {
  sun: Vector;
  /** From above, and from below if that is not the land's. */
  sky: Vector;
  bounce?: Vector;
  /** From beside the camera, so that no side is lost in shade. */
  fill: Vector;
  /** What is left of the floor's colour in full shadow. */
  shadow: Vector;
}

const OPEN_AIR: Climate = {
  sun: [1.12, 1.06, 0.94],
  sky: [0.5, 0.53, 0.6],
  fill: [0.72, 0.72, 0.76],
  shadow: [0.38, 0.42, 0.52],
  haze: [0, 0, 0],
  haziness: 0,
};

const CLIMATES: Record<Setting, Climate> = {
  land: OPEN_AIR,
  sea: {
    ...OPEN_AIR,
    sky: [0.58, 0.6, 0.66],
    bounce: [0.42, 0.48, 0.58],
    fill: [0.76, 0.76, 0.78],
    shadow: [0.55, 0.62, 0.72],
  },
  underwater: {
    sun: [1, 1.08, 1.1],
    sky: [0.58, 0.7, 0.82],
    bounce: [0.38, 0.5, 0.62],
    fill: [0.48, 0.5, 0.52],
    shadow: [0.44, 0.52, 0.64],
    haze: [0.24, 0.5, 0.73],
    haziness: 0.04,
  },
  sky: {
    ...OPEN_AIR,
    sun: [0.84, 0.78, 0.68],
    fill: [0.52, 0.52, 0.55],
    sky: [0.38, 0.4, 0.45],
    bounce: [0.34, 0.37, 0.46],
  },
};

/** The air of a land, and the light that its ground throws up at a unit. */
interface Air extends Pick<Landscape, 'haze' | 'cloudiness' | 'zenith' | 'skyline'> {
  bounce: Vector;
  /** A unit is lit by this share less, so that it stays darker than a bright ground, or lighter than a dark one. */
  glare?: number;
}

const DAY: Pick<Air, 'zenith' | 'skyline'> = { zenith: [112, 142, 255], skyline: [196, 222, 255] };
/** For the lands of the last tier, so that it can be told at sea too. */
const DUSK: typeof DAY = { zenith: [140, 140, 236], skyline: [255, 226, 170] };
/** Over any land, since grey wings would be lost against a pale sky. */
const HEIGHTS: typeof DAY = { zenith: [96, 122, 250], skyline: [186, 214, 255] };

const AIRS: Record<LandName, Air> = {
  desert: { ...DAY, haze: [226, 202, 140], cloudiness: 0.3, bounce: [0.44, 0.38, 0.29] },
  grass: { ...DAY, haze: [140, 180, 212], cloudiness: 0.5, bounce: [0.33, 0.39, 0.28] },
  rock: { ...DAY, haze: [131, 167, 190], cloudiness: 0.7, bounce: [0.4, 0.37, 0.34] },
  snow: { ...DAY, haze: [126, 170, 226], cloudiness: 0.3, bounce: [0.38, 0.41, 0.48], glare: 0.04 },
  red: { ...DUSK, haze: [175, 120, 130], cloudiness: 0.4, bounce: [0.46, 0.4, 0.38], glare: -0.12 },
  metal: { ...DUSK, haze: [110, 130, 170], cloudiness: 0.4, bounce: [0.4, 0.43, 0.48], glare: -0.16 },
};

/** The horizon is drawn nearer than it is, as on a small planet, so that it shows even from above. */
const horizonAt = (elevation: number): number => 0.5 - 0.56 * Math.tan(radians(Math.min(elevation, 80)));

const NEUTRAL_BOUNCE: Vector = [0.38, 0.37, 0.36];
/** The game's textures are dark, so they are lifted. A unit that is darker than usual is lifted more. */
const EXPOSURE = 1.24;
const USUAL_LIGHTNESS = 0.36;
const LEAST_LIFT = 0.84;
const MOST_LIFT = 1.5;
/** A team's colour is bright already, and lifted with the rest it would break the unit's shape up. */
const TEAM_LIGHT = 0.74;
const GLOSS = 0.12;
/** The light at the bottom of the body and at its top, so that a plain wall is not of one colour. */
const LOW_LIGHT = 0.82;
const HIGH_LIGHT = 1.16;
const CLOAKED_OPACITY = 0.5;

export function drawShowcase(tableaux: readonly Tableau[], look: Showcase): ShowcaseDrawing {
  const { width, height, samples, floor } = look;
  const bodies = tableaux.map(({ body }) => body);
  const { lens, sphere, fitScale } = fitCamera(bodies, floor, look);
  const { shading, cloaked } = bodies[0].call;
  const lighting = shading ? lightingOf(look, lens, sphere, bodies) : undefined;
  const surround = surroundOf(look, lens, shading, cloaked);

  const paint = ({ body, glows }: Tableau): ReturnType<typeof finishPicture> =>
    scope(() => {
      const solid = packSolid(body, floor, lighting);
      return finishPicture(solid, drawSolid(solid, lens, width, height, samples), lens, surround, glows);
    });
  const first = paint(tableaux[0]);
  const isPainted = first.painted || bodies.slice(1).some(({ faces }) => faces.length > 0);

  function* pixels(): Generator<Uint8Array> {
    yield first.rgba;
    for (const tableau of tracked('frames', tableaux.slice(1))) yield paint(tableau).rgba;
  }

  function trace(tableau: number): Tracer {
    const origins = scope(() => {
      const solid = packSolid(bodies[tableau], floor, lighting);
      const drawn = drawSolid(solid, lens, width, height, samples);
      return Array.from({ length: width * height }, (_, pixel) =>
        originOf(sampleAt(solid, drawn, pixel), look.hasShadow),
      );
    });
    return (x, y) => origins[y * width + x];
  }
  const { x, y } = seenThrough(lens, ZERO);
  return {
    pixels: pixels(),
    hotspot: { x: Math.round(x) | 0, y: Math.round(y) | 0 },
    fitScale: isPainted ? fitScale : undefined,
    trace,
  };
}

function originOf({ face: shown, texel, isShaded }: ReturnType<typeof sampleAt<BodyFace>>, hasShadow: boolean): Origin {
  const shadow = hasShadow && isShaded ? 'shadow' : undefined;
  if (!shown) return shadow;
  const { owner, piece, face, frame, picture } = shown;
  const color = picture ? picture.pixels[texel] : face.color;
  return [{ owner, piece, face, frame, texel, color, shadeRow: undefined, key: undefined }, shadow];
}

function lightingOf(look: Showcase, lens: Lens, sphere: Sphere, bodies: readonly Body[]): Lighting {
  const { least, most } = boundsOf(bodies);
  const land = look.behind === 'scenery' && !look.ground && look.setting === 'land' ? AIRS[look.land] : undefined;
  const lift = Math.max(LEAST_LIFT, Math.min(MOST_LIFT, Math.sqrt(USUAL_LIGHTNESS / lightnessOf(bodies[0]))));
  const exposure = EXPOSURE * lift * (1 - (land?.glare ?? 0));
  const climate = CLIMATES[look.setting];
  const bounce = climate.bounce ?? land?.bounce ?? NEUTRAL_BOUNCE;
  const [azimuth, elevation] = look.sun;
  const sun = axesAt(CAMERA_AZIMUTH + azimuth, elevation);
  const toFill = axesAt(CAMERA_AZIMUTH + (azimuth > 0 ? -42 : 42), 15).toViewer;
  // The direction that a face must look in to mirror the sun into the camera.
  const mirroring = normalized(sum(sun.toViewer, lens.axes.toViewer));

  function on({ normal, hasTeamColor }: Facet): FaceLight {
    const strength = hasTeamColor ? exposure * TEAM_LIGHT : exposure;
    const facingSun = dot(normal, sun.toViewer);
    // The square root stands for the eye's response: a face that the sun only grazes is still plainly lit.
    const sunlit = Math.sqrt(Math.max(0, facingSun)) * clamp(facingSun * 4);
    const around = sum(
      mix(bounce, climate.sky, (normal[1] + 1) / 2),
      scaled(climate.fill, Math.max(0, dot(normal, toFill))),
    );
    let glint = Math.max(0, dot(normal, mirroring));
    for (let i = 0; i < 3; i++) glint *= glint;
    return {
      ambient: scaled(around, strength),
      sunlight: scaled(climate.sun, strength * sunlit),
      gloss: GLOSS * glint * sunlit,
    };
  }
  const perHeight = (HIGH_LIGHT - LOW_LIGHT) / Math.max(1, most[1] - least[1]);
  return {
    sun,
    sphere,
    side: Math.max(look.width, look.height),
    on,
    gradient: [LOW_LIGHT - least[1] * perHeight, perHeight],
  };
}

function surroundOf(look: Showcase, { scale }: Lens, isLit: boolean, isCloaked: boolean): Surround {
  const { width, height, setting, behind, overlay } = look;
  const { shadow, haze, haziness } = CLIMATES[setting];
  const horizon = horizonAt(look.elevation ?? DEFAULT_ELEVATION);
  // Averaging samples blurs a texture, and most where each texel is under a pixel.
  // But a large unit's detail is finer than the pixels, and sharpening would make noise of it.
  const sharpness = Math.min(1.3, 0.3 + 55 / Math.min(width, height)) * Math.max(0.35, Math.min(1, scale / 1.6));
  return {
    behind: behind === 'scenery' ? sceneryFor(look, horizon) : behind && fitted(behind, width, height, true),
    above: overlay && fitted(overlay, width, height, false),
    ripples: setting === 'sea' && behind ? ripplesFor(width, height, horizon) : undefined,
    shadow: look.hasShadow ? shadow : undefined,
    horizon: behind === 'scenery' ? horizon * height : -height,
    haze,
    haziness,
    opacity: isCloaked ? CLOAKED_OPACITY : 1,
    ...(isLit ? { sharpness, contrast: 0.48, rim: 0.44 } : { sharpness: 0, contrast: 0, rim: 0 }),
  };
}

/** A batch needs the same sceneries over and over: those of every land, in every setting. */
const MOST_KEPT = 24;
const kept = new WeakMap<object, Map<string, unknown>>();

function remembered<T>(owner: object, key: unknown[], make: () => T): T {
  const byKey = kept.get(owner) ?? new Map<string, unknown>();
  const made = (byKey.get(key.join()) as T | undefined) ?? make();
  kept.set(owner, byKey);
  keepRecent(byKey, key.join(), made, MOST_KEPT);
  return made;
}

function sceneryFor({ setting, land, width, height, sun, ground }: Showcase, horizon: number): Uint8Array {
  // A plain colour comes as a new picture each time.
  const isPlain = !ground || ground.pixels.length === 4;
  const key = [setting, setting === 'underwater' || land, width, height, horizon, sun, isPlain && ground?.pixels];
  return remembered(isPlain ? CLIMATES : ground, key, () => {
    const texture = ground && { width: ground.width, height: ground.height, rgba: rgbaOf(ground) };
    const air = setting === 'sky' ? { ...AIRS[land], ...HEIGHTS } : AIRS[land];
    return paintScenery({ ...air, setting, land, width, height, horizon, sun, ground: texture });
  });
}

const ripplesFor = (width: number, height: number, horizon: number): Uint8Array =>
  remembered(CLIMATES, ['ripples', width, height, horizon], () => findRipples(width, height, horizon));

/** A picture at another size, premultiplied. With `crop` it keeps its shape, and loses what hangs over. */
function fitted(picture: Picture, width: number, height: number, crop: boolean): Uint8Array {
  return remembered(picture, [width, height, crop], () => {
    const shrink = Math.min(picture.width / width, picture.height / height);
    const [across, down] = crop
      ? [width, height].map((side) => Math.max(1, Math.round(side * shrink)))
      : [picture.width, picture.height];
    const source = {
      left: (picture.width - across) >> 1,
      top: (picture.height - down) >> 1,
      width: across,
      height: down,
    };
    const rgba = rgbaOf(picture);
    const rows = Array.from({ length: down }, (_, row) => {
      const start = ((source.top + row) * picture.width + source.left) * 4;
      return rgba.subarray(start, start + across * 4);
    });
    const target = { left: 0, top: 0, width, height };
    const pixels = resample({ source, target, canvas: { box: target, tile: undefined } }, rows);
    return pixels.map((value, at) => (at % 4 === 3 ? value : Math.round((value * pixels[at | 3]) / 255)));
  });
}
