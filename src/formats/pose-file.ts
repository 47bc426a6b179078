// A pose as JSON. Unknown keys are ignored, so that what `inspect --json` prints is a pose file.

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

const ANGLES = ['heading', 'pitch', 'bank'];
const VECTORS = { move: '65536 to a pixel', turn: '65536 to a turn' };
const FLAGS = ['visible', 'cached', 'shaded'];

const each = (keys: string[], schema: object): object => Object.fromEntries(keys.map((key) => [key, schema]));
const WORD = { type: 'integer', minimum: -(2 ** 31), maximum: 2 ** 31 - 1 };

export const POSE_SCHEMA = {
  type: 'object',
  properties: {
    slots: {
      type: 'array',
      items: {
        type: 'object',
        required: ['piece'],
        properties: {
          piece: { type: 'string' },
          ...each(Object.keys(VECTORS), { type: 'array', items: WORD, minItems: 3, maxItems: 3 }),
          ...each(FLAGS, { type: 'boolean' }),
        },
      },
    },
    orientation: { type: 'object', properties: each(ANGLES, WORD) },
  },
  anyOf: [{ required: ['slots'] }, { required: ['orientation'] }],
};

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isWord = (value: unknown): boolean => typeof value === 'number' && value === (value | 0);

/** Why a value is no `PoseFile`, as a sentence that names the key. */
export function poseProblem(pose: unknown): string | undefined {
  if (!isObject(pose) || (pose.slots === undefined && pose.orientation === undefined))
    return 'a pose is an object with "slots", as in { "slots": [{ "piece": "turret", "turn": [0, 8192, 0] }] }.';
  const { slots = [], orientation = {} } = pose;
  if (!isObject(orientation)) return wrong('orientation', 'an object with heading, pitch and bank', orientation);
  const angle = ANGLES.find((key) => orientation[key] !== undefined && !isWord(orientation[key]));
  if (angle) return wrong(`orientation.${angle}`, `a whole number, ${VECTORS.turn}`, orientation[angle]);
  if (!Array.isArray(slots)) return wrong('slots', 'a list in [ ]', slots);
  for (const [at, slot] of slots.entries()) {
    const problem = slotProblem(slot, `slots[${at}]`);
    if (problem) return problem;
  }
  return undefined;
}

function slotProblem(slot: unknown, place: string): string | undefined {
  if (!isObject(slot)) return wrong(place, 'an object with "piece"', slot);
  if (typeof slot.piece !== 'string') return wrong(`${place}.piece`, 'the name of a piece', slot.piece);
  for (const [key, unit] of Object.entries(VECTORS)) {
    const vector = slot[key];
    if (vector !== undefined && !(Array.isArray(vector) && vector.length === 3 && [...vector].every(isWord)))
      return wrong(`${place}.${key}`, `three whole numbers of 32 bits, ${unit}`, vector);
  }
  const flag = FLAGS.find((key) => slot[key] !== undefined && typeof slot[key] !== 'boolean');
  return flag && wrong(`${place}.${flag}`, 'true or false', slot[flag]);
}

const wrong = (key: string, expects: string, value: unknown): string =>
  `${key} must be ${expects}; got ${shown(value)}.`;

function shown(value: unknown, depth = 0): string {
  if (Array.isArray(value) && depth === 0 && value.length <= 4)
    return `[${value.map((item) => shown(item, 1)).join(', ')}]`;
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 40)) : String(value === undefined ? 'none' : value);
}
