// What the explorer's server and page share. The page bundles it, so it imports nothing from Node.
// Programs may read these answers too, so fields may be added, never renamed.
import type { Kind } from '../../assets/subject.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { TextureDescription } from '../../inspect/subject.js';
import type { Box } from '../../raster/box.js';
import type { Look } from '../../render/look.js';
import { SETTLED_TICK } from '../../script/actions.js';

/** A look as an address spells it. */
export type LookText = Partial<Record<keyof Look, string>>;

/** Why an option cannot be used at present. */
type Reasons = Partial<Record<keyof Look, string>>;

/** The value that is the same as leaving an option out, for those that have one. */
export const NEUTRAL: LookText = {
  heading: '180',
  pitch: '0',
  bank: '0',
  team: '0',
  shading: 'true',
  antialias: 'true',
  tick: String(SETTLED_TICK),
  script: 'true',
  built: '100',
  submerged: '0',
  cloaked: 'false',
  shadow: 'false',
  altitude: '0',
  zoom: '1',
  view: 'game',
};

/** As a background, this stands for the PNG that `serve` was given. An address can name no file. */
export const TILE = 'tile';

export interface ListEntry {
  name: string;
  kind: Kind;
  title: string;
  /** More words by which a search finds it. */
  keywords: string;
  /** Its starting look. */
  look: LookText;
}

/** The answer of `/subjects.json`. */
export interface SubjectList {
  /** By kind, then by name. */
  subjects: ListEntry[];
  /** The kind to list at first. */
  kind?: Kind;
  /** About the source as a whole. */
  findings: Finding[];
}

export interface PieceEntry {
  /** Its name, with a suffix if an earlier piece has it too. */
  id: string;
  depth: number;
  faces: number;
}

/** The answer of `/subject.json`. One that cannot be loaded has only its findings. */
export interface SubjectDetails {
  findings: Finding[];
  files: string[];
  pieces: PieceEntry[];
  textures: TextureDescription[];
}

/** The answer of `/view.json`. Its pictures are PNGs in base64. */
export interface Frame {
  title: string;
  description: string;
  /** Unzoomed. */
  png: string;
  /** The picture's place around the hotspot. */
  box: Box;
  /** The part of it that is not transparent. */
  painted?: Box;
  /** The room that the subject needs to turn in, or a thumbnail's own. */
  reach: Box;
  /** To lay over the picture, if a piece is chosen. */
  light?: { png: string; pixels: number };
  /** The look that was drawn: the one asked for, less what does not apply. */
  look: LookText;
  disabled: Reasons;
  /** Whether it is one, unless the look says otherwise. */
  structure: boolean;
  warnings: Finding[];
  command: string;
  /** The name to download it under; absent if, zoomed, it would be past the explorer's limit. */
  file?: string;
}
