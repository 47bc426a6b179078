// What the explorer's server and page share. The page bundles it, so it imports nothing from Node.
// Programs may read these answers too, so fields may be added, never renamed.

import type { TextureDescription } from '../../analysis/inspect/subject.js';
import type { Kind } from '../../assets/kinds.js';
import type { Finding } from '../../diagnostics/finding.js';
import type { FullLook } from '../../look/look.js';
import type { Box } from '../../raster/box.js';
import { SETTLED_TICK } from '../../script/actions.js';

/** A look as an address spells it. */
export type LookText = Partial<Record<keyof FullLook, string>>;

/** Why an option cannot be used at present. */
export type Reasons = Partial<Record<keyof FullLook, string>>;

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
  setting: 'auto',
  land: 'auto',
  starts: 'false',
  dither: 'false',
  minimap: 'false',
};

export const isShowcase = ({ view }: { view?: string }): boolean => view === 'showcase' || view === 'portrait';

/** `NEUTRAL`, less the options that this look's view or pose file, or a scene's file, would choose for itself. */
export function neutralIn(look: { view?: string; pose?: unknown }, kind = ''): LookText {
  const chosen = [
    ...(isShowcase(look) || look.pose || kind === 'scene' ? ['heading', 'pitch', 'bank', 'tick'] : []),
    ...(isShowcase(look) ? ['team', 'built'] : []),
    ...(look.view === 'portrait' ? ['setting'] : []),
  ];
  return Object.fromEntries(Object.entries(NEUTRAL).filter(([key]) => !chosen.includes(key)));
}

/** An address can name no file. For each option that takes one, this word stands for the file that was given. */
export const FILE_WORDS = { background: 'tile', ground: 'given', backdrop: 'given', overlay: 'given', pose: 'given' };
export type FileOption = keyof typeof FILE_WORDS;

const LABELS: LookText = { antialias: 'Anti-aliasing', fov: 'FOV', built: 'Built, %' };

/** What the page calls an option, on its control and in an error. */
export function labelOf(option: string): string {
  return LABELS[option as keyof FullLook] ?? option[0].toUpperCase() + option.slice(1);
}

export const isBattlefield = (kind: string): boolean => kind === 'map' || kind === 'scene';

/** Whether the picture is fitted to a size, and so is not the game's own. */
export const isFitted = (look: { size?: unknown; view?: string }): boolean =>
  look.size !== undefined || isShowcase(look);

export const keyOf = ({ kind, name }: { kind: string; name: string }): string => `${kind}/${name}`;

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
  /** The others, which only the layers beneath the source have. */
  beneath: ListEntry[];
  /** The kind to list at first. */
  kind?: Kind;
  /** About the source as a whole. */
  findings: Finding[];
  /** Why it seems to lack the game, so that pictures are drawn from stand-ins. */
  lack?: string;
  /** The units of every layer, by title. */
  products: { name: string; title: string }[];
  /** Each player's colour, as `#rrggbb`. None if the source has no team textures. */
  teams: string[];
  /** The config file's named looks, and the one that every subject starts from. */
  looks: { names: string[]; chosen?: string };
}

/** A subject's errors and warnings. */
export interface Mark {
  count: number;
  severity: Finding['severity'];
}

/** The answer of `/marks.json`: those of some subjects in the list's order, and where to go on from. */
export interface Marks {
  /** By `kind/name`. */
  marks: Record<string, Mark>;
  /** The rules of each subject's findings, notes included. */
  rules: Record<string, string[]>;
  next?: number;
}

/** The answer of `/lint.json`. Each request takes the work further, and the findings come when it is done. */
export interface SourceLint {
  /** How many subjects, so far. */
  checked: number;
  findings?: Finding[];
}

/** The answer of `/files.json`: what `batch` would write for one subject. */
export interface Files {
  files: {
    name: string;
    base64: string;
    /** A unit's button is one entry of a file that others may share. `into` is the layers' own file, in base64. */
    button?: { unit: string; path: string; into?: string; isOfGame?: boolean };
  }[];
  /** What is wrong with an input, if that keeps them from being a result. */
  damage?: string;
}

/** The answer of `/loop.json`: the ticks that `--frames loop` draws. */
export interface Cycle {
  tick: number;
  frames: number;
  warnings: Finding[];
}

/** The answer of `/part.json`. */
export interface Part {
  png: string;
  /** What it covers, in map pixels. */
  area: Box;
}

/** The answer of `/pixel.json`. */
export interface PixelNotes {
  notes: string[];
  /** On a map or scene, whose pixels the page may have only shrunk. */
  value?: { color: string; index: number };
}

export interface PieceEntry {
  /** Its name, with a suffix if an earlier piece has it too. */
  id: string;
  name: string;
  depth: number;
  faces: number;
}

/** The answer of `/subject.json`. One that cannot be loaded has only its findings. */
export interface SubjectDetails {
  findings: Finding[];
  files: string[];
  pieces: PieceEntry[];
  textures: TextureDescription[];
  /** Texture files with nothing in them, if it lacks a texture. */
  emptyFiles: string[];
}

/** The answer of `/view.json`. Its pictures are PNGs in base64. */
export interface Frame {
  title: string;
  description: string;
  /** Unzoomed. Empty for a map or scene that is not a preview: ask for its parts. */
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
  /** The options that have a control. */
  offered: (keyof FullLook)[];
  /** What a scene's file says, for the options that the look sets otherwise. */
  overridden?: LookText;
  /** What the subject, its pose file or the view chose for options that the look leaves out. */
  chosen: LookText;
  /** In the showcase view: its setting, and what it picked. */
  showcase?: { setting: string; land?: string; product?: string; pose?: string; reason?: string };
  /** If asked for: whether each piece shows, and whether it would without `hide` and `show`. */
  visible?: { now: boolean[]; unedited: boolean[] };
  /** How many a map has. */
  schemas?: number;
  /** The numbers of a menu's pages. */
  pages?: number[];
  /** Where it is not drawn from the files that one would think. */
  notices: string[];
  /** Whether it is one, unless the look says otherwise. */
  structure: boolean;
  warnings: Finding[];
  command: string;
  /** An item for the config file's `overrides`, in JSON. */
  override: string;
  /** The name to download it under; absent if, zoomed, it would be past the explorer's limit. */
  file?: string;
}
