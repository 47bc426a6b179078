// A pose as JSON. Unknown keys are ignored, so that what `inspect --json` prints is a pose file.

import * as v from 'valibot';
import { JsonFile } from './json.js';
import {
  array,
  flag,
  integer,
  type OptionType,
  object,
  optional,
  optionType,
  required,
  text,
  tuple,
  withAnyOf,
} from './value-types.js';

/** What to change of the pose that the script gives. The numbers are the game's own. */
export interface PoseFile {
  /** If every piece is listed, this is also the slot order. */
  slots?: readonly PoseSlot[];
  /** The default heading, pitch and bank: 65536 to a turn. */
  orientation?: { heading?: number; pitch?: number; bank?: number };
}

export interface PoseSlot {
  /** Its name, in any letter case. */
  piece: string;
  /** Tells pieces of one name apart. Without it they are taken in the model's order. */
  pieceIndex?: number;
  /** X, Y and Z in 16.16, added to the piece's offset. */
  move?: readonly number[];
  /** About X, Y and Z: 65536 to a turn. */
  turn?: readonly number[];
  visible?: boolean;
  cached?: boolean;
  shaded?: boolean;
}

const int32 = integer(-(2 ** 31), 2 ** 31 - 1);
const turn = optionType('a whole number, 65536 to a turn', int32);
const vector = (unit: string): OptionType<number[]> =>
  tuple<number[]>(`three whole numbers of 32 bits, ${unit}`, int32, int32, int32);

const SLOT_KEYS = {
  piece: required(optionType('the name of a piece', v.string()), 'Its name, in any letter case.'),
  pieceIndex: optional(optionType(int32.expects, v.fallback(int32, -1)), 'Tells pieces of one name apart.'),
  move: optional(vector('65536 to a pixel'), "X, Y and Z, added to the piece's offset."),
  turn: optional(vector('65536 to a turn'), 'About X, Y and Z.'),
  visible: optional(flag, 'Whether it is drawn.'),
  cached: optional(flag, "Whether it is part of the unit's kept picture."),
  shaded: optional(flag, 'Whether a structure shades it.'),
};

const ORIENTATION_KEYS = {
  heading: optional(turn, 'The default heading.'),
  pitch: optional(turn, 'The default pitch.'),
  bank: optional(turn, 'The default bank.'),
};

const OPEN = { isOpen: true };

const POSE_KEYS = {
  slots: optional(array(object(SLOT_KEYS, OPEN)), 'The pieces to change.'),
  orientation: optional(object(ORIENTATION_KEYS, OPEN), 'Which way the unit faces and leans, 65536 to a turn.'),
};

const POSE: OptionType<PoseFile> = withAnyOf(
  object(POSE_KEYS, OPEN),
  ['slots', 'orientation'],
  'needs "slots", as in { "slots": [{ "piece": "turret", "turn": [0, 8192, 0] }] }.',
);

/** @internal */
export const pose = optionType(
  'the path of a pose file, or the pose itself',
  v.union([text, POSE]) as v.GenericSchema<string | PoseFile>,
  { ...OPEN, partAt: POSE.partAt },
);

export const readPoseFile = (bytes: Uint8Array, file: string): PoseFile =>
  new JsonFile(bytes, file, 'malformed').read(POSE, 'a pose');
