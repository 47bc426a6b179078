import type { Picture } from '../formats/picture.js';
import type { PoseFile } from '../formats/pose-file.js';
import type { Action } from '../script/actions.js';

/** Degrees within ±360, or the game's units as a hex string such as `'0x8000'`. */
export type Angle = number | string;

/** How to draw a subject. */
export interface Look {
  /** 180, the default, faces the viewer; 90 faces left. */
  heading?: Angle;
  pitch?: Angle;
  bank?: Angle;
  /** The player colour, 0..9. The showcase view also takes `'none'`, for grey. */
  team?: number | 'none';
  /** Draw as a structure, shaded and anti-aliased. By default the unit file decides. */
  structure?: boolean;
  shading?: boolean;
  antialias?: boolean;
  /** Ticks since creation, or since the action began; 30 to a second. */
  tick?: number;
  action?: Action;
  /** Draws what units and features start by themselves, such as shots, spray, wakes and smoke. */
  effects?: boolean;
  /** False draws the rest pose. */
  script?: boolean;
  /** Laid over the script's pose. On Node, also the path of a pose file. */
  pose?: string | PoseFile;
  /** Names or globs of pieces to hide. Their children are not included. */
  hide?: string | readonly string[];
  /** Names or globs of pieces to show, whatever hid them. */
  show?: string | readonly string[];
  /** Percent built. `'FROM..TO'` spreads over the frames of an animation. */
  built?: number | string;
  /** The name of a unit to put on this factory's pad. `built` then applies to it. */
  product?: string;
  /** Depth under water, in pixels. */
  submerged?: number;
  cloaked?: boolean;
  shadow?: boolean;
  /** Height above the shadow, in pixels. */
  altitude?: number;
  /** A palette index, `'#rrggbb'`, or something to tile: a `Picture`, or on Node the path of a PNG. */
  background?: number | string | Picture;
  /** Draws each pixel of the exact picture as a square of this side. */
  zoom?: number;
  /** A thumbnail of this side, or `'WxH'`. */
  size?: number | string;
  /** Samples on each side of a thumbnail's pixel. */
  samples?: number;
  /** A thumbnail's pixels per game pixel; less only for what would not fit. */
  scale?: number;
  view?: 'game' | 'portrait' | 'showcase';
  /** This and the rest up to `margin` are for the showcase view. `'auto'`, the default, goes by the unit file. */
  setting?: 'auto' | 'land' | 'sea' | 'underwater' | 'sky' | 'none';
  /** Also the coast behind a sea. `'auto'`, the default, goes by the unit's side and tier. */
  land?: 'auto' | 'desert' | 'grass' | 'rock' | 'red' | 'snow' | 'metal';
  /** The land's texture, or its colour as `'#rrggbb'`. A picture here or below may be the path of a PNG, PCX, BMP, TGA, GIF or JPEG. */
  ground?: string | Picture;
  /** Fitted behind the unit, in place of the setting's scenery. */
  backdrop?: string | Picture;
  /** Stretched over the finished picture. */
  overlay?: string | Picture;
  /** How far the camera looks down, in degrees. */
  elevation?: number;
  /** The camera's angle of view, in degrees. 0 is orthographic. */
  fov?: number;
  /** `'AZIMUTH,ELEVATION'`: degrees to the camera's right, and above the ground. */
  sun?: string;
  /** The room around the unit, as a percentage of the shorter side. A negative one crops. */
  margin?: number;
  /** The part of a map or scene to draw, in its pixels: `[x, y, width, height]` or `'X,Y,W,H'`. */
  rect?: readonly number[] | string;
  /** Which of the OTA's schemas gives a map its mission, extra features and start positions. */
  schema?: number;
  /** False leaves out the units of a map's mission. */
  mission?: boolean;
  /** Draws a map's or scene's minimap in place of its view. */
  minimap?: boolean;
  /** Marks a skirmish's start positions and the metal deposits on a map's preview. */
  starts?: boolean;
  /** One page of a menu, from 1. Page 0 has the unit's own orders. By default all stand side by side. */
  page?: number;
}

/** What turns one picture into several. */
export interface FrameOptions {
  /** How many pictures, from `tick` on. `'loop'` is one cycle, from where it starts to repeat. */
  frames?: number | 'loop';
  /** Ticks between frames. */
  step?: number;
  /** How many evenly spaced headings, from `heading` on. */
  directions?: number;
  /** Lays all pictures out in one: a row for each direction, a column for each frame. */
  sheet?: boolean;
}

/** What bears only on the files that the commands write. */
interface FileOptions {
  dither?: boolean;
}

export type FullLook = Look & FrameOptions & FileOptions;
