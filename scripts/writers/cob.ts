/**
 * Writes COB unit scripts from something close to BOS:
 *
 *     writeCob({
 *       pieces: ['base', 'turret'],
 *       statics: ['aimed'],
 *       functions: {
 *         AimPrimary: (heading) => [
 *           turn('turret', 'y', heading, degrees(90)),
 *           waitForTurn('turret', 'y'),
 *           assign('aimed', 1),
 *           returns(1),
 *         ],
 *       },
 *     });
 */
export interface ScriptSpec {
  pieces?: readonly string[];
  statics?: readonly string[];
  /** Parameters past those that the caller passes serve as locals. Every body gets a final `return 0`. */
  functions: Record<string, Block | ((...locals: Local[]) => Block)>;
  version?: 4 | 6;
}

export interface Local {
  cell: number;
}
/** A string names a static. */
export type Variable = string | Local;
export type Value = number | Variable | Code;
export type Code = (out: Assembly) => void;
/** Lists may nest, so that a helper can return several statements. */
export type Block = readonly (Code | Block)[];
export type Axis = 'x' | 'y' | 'z';

interface Assembly {
  words: number[];
  names: Record<'piece' | 'static' | 'function', readonly string[]>;
}
type Inline = number | ((out: Assembly) => number);

export const pixels = (distance: number): number => Math.round(distance * 65536);
export const degrees = (angle: number): number => Math.round((angle * 65536) / 360);

export const PORT = {
  activation: 1,
  health: 4,
  inBuildStance: 5,
  busy: 6,
  pieceXZ: 7,
  pieceY: 8,
  buildPercentLeft: 17,
  yardOpen: 18,
  buggerOff: 19,
  armored: 20,
} as const;

/** Words as they are, for what no compiler would write. */
export function raw(...words: number[]): Code {
  return (out) => out.words.push(...words);
}

/** Pushes the operands, then writes the word `0x100KK000` and its inline words. */
export function instruction(kk: number, operands: readonly Value[] = [], inline: readonly Inline[] = []): Code {
  return (out) => {
    for (const operand of operands) push(operand)(out);
    out.words.push(0x10000000 | (kk << 12), ...inline.map((word) => (typeof word === 'number' ? word : word(out))));
  };
}

export function push(value: Value): Code {
  if (typeof value === 'function') return value;
  return typeof value === 'number' ? raw(0x10021001, value) : access(0x10021000, value);
}

function access(word: number, variable: Variable): Code {
  if (typeof variable !== 'string') return raw(word | 2, variable.cell);
  return (out) => out.words.push(word | 4, indexOf('static', variable)(out));
}

function indexOf(kind: keyof Assembly['names'], name: string): (out: Assembly) => number {
  return ({ names }) => {
    if (!names[kind].includes(name)) throw new Error(`The script declares no ${kind} named ${name}.`);
    return names[kind].indexOf(name);
  };
}

function sequence(...block: Block): Code {
  return (out) => {
    for (const part of block) (typeof part === 'function' ? part : sequence(...part))(out);
  };
}

const onPiece = (kk: number, piece: string, ...operands: Value[]): Code =>
  instruction(kk, operands, [indexOf('piece', piece)]);
const onAxis = (kk: number, piece: string, axis: Axis, ...operands: Value[]): Code =>
  instruction(kk, operands, [indexOf('piece', piece), 'xyz'.indexOf(axis)]);

// Speeds are per second. +X is the unit's right, +Y up and +Z the nose.
export const move = (piece: string, axis: Axis, to: Value, speed: Value): Code => onAxis(0x01, piece, axis, speed, to);
export const turn = (piece: string, axis: Axis, to: Value, speed: Value): Code => onAxis(0x02, piece, axis, speed, to);
export const spin = (piece: string, axis: Axis, speed: Value, acceleration: Value = 0): Code =>
  onAxis(0x03, piece, axis, acceleration, speed);
export const stopSpin = (piece: string, axis: Axis, braking: Value = 0): Code => onAxis(0x04, piece, axis, braking);
export const moveNow = (piece: string, axis: Axis, to: Value): Code => onAxis(0x0b, piece, axis, to);
export const turnNow = (piece: string, axis: Axis, to: Value): Code => onAxis(0x0c, piece, axis, to);
export const waitForTurn = (piece: string, axis: Axis): Code => onAxis(0x11, piece, axis);
export const waitForMove = (piece: string, axis: Axis): Code => onAxis(0x12, piece, axis);

export const show = (piece: string): Code => onPiece(0x05, piece);
export const hide = (piece: string): Code => onPiece(0x06, piece);
export const cache = (piece: string): Code => onPiece(0x07, piece);
export const dontCache = (piece: string): Code => onPiece(0x08, piece);
export const shade = (piece: string): Code => onPiece(0x0d, piece);
export const dontShade = (piece: string): Code => onPiece(0x0e, piece);
export const emitSfx = (piece: string, code: Value): Code => onPiece(0x0f, piece, code);
export const explode = (piece: string, flags: Value): Code => onPiece(0x71, piece, flags);

export const sleep = (milliseconds: Value): Code => instruction(0x13, [milliseconds]);
export const start = (name: string, ...values: Value[]): Code =>
  instruction(0x61, values, [indexOf('function', name), values.length]);
export const call = (name: string, ...values: Value[]): Code =>
  instruction(0x62, values, [indexOf('function', name), values.length]);
export const returns = (value: Value = 0): Code => instruction(0x65, [value]);
export const signal = (mask: Value): Code => instruction(0x67, [mask]);
export const setSignalMask = (mask: Value): Code => instruction(0x68, [mask]);

export const assign = (variable: Variable, value: Value): Code => sequence(push(value), access(0x10023000, variable));
export const set = (port: Value, value: Value): Code => instruction(0x82, [port, value]);
export const get = (port: Value, u?: Value, v: Value = 0): Code =>
  u === undefined ? instruction(0x42, [port]) : instruction(0x43, [port, u, v, 0, 0]);

const OPERATORS = {
  '+': 0x31,
  '-': 0x32,
  '*': 0x33,
  '/': 0x34,
  '&': 0x35,
  '|': 0x36,
  '^': 0x37,
  '<': 0x51,
  '<=': 0x52,
  '>': 0x53,
  '>=': 0x54,
  '==': 0x55,
  '!=': 0x56,
  '&&': 0x57,
  '||': 0x58,
} as const;

/** `calc(0, '-', pitch)`, `calc('state', '==', 1)` */
export const calc = (x: Value, operator: keyof typeof OPERATORS, y: Value): Code =>
  instruction(OPERATORS[operator], [x, y]);
export const not = (value: Value): Code => instruction(0x5a, [value]);
export const rand = (lowest: Value, highest: Value): Code => instruction(0x41, [lowest, highest]);

/** Writes a jump and the code that it leaps over. */
function jumpOver(kk: number, operands: readonly Value[], skipped: Code, extraWords = 0): Code {
  return (out) => {
    instruction(kk, operands, [0])(out);
    const target = out.words.length - 1;
    skipped(out);
    out.words[target] = out.words.length + extraWords;
  };
}

/** if, else */
export function when(condition: Value, then: Block, otherwise?: Block): Code {
  if (!otherwise) return jumpOver(0x66, [condition], sequence(then));
  return sequence(jumpOver(0x66, [condition], sequence(then), 2), jumpOver(0x64, [], sequence(otherwise)));
}

/** while */
export function whilst(condition: Value, body: Block): Code {
  return (out) => when(condition, [body, instruction(0x64, [], [out.words.length])])(out);
}

export const forever = (body: Block): Code => whilst(1, body);

export function writeCob({ pieces = [], statics = [], functions, version = 4 }: ScriptSpec): Uint8Array {
  const out: Assembly = { words: [], names: { piece: pieces, static: statics, function: Object.keys(functions) } };
  const entries = Object.values(functions).map((body) => assembleFunction(body, out));
  const names = [...out.names.function, ...pieces].map((name) => Buffer.from(`${name}\0`, 'latin1'));

  const codeAt = version === 6 ? 52 : 44;
  const entriesAt = codeAt + out.words.length * 4;
  const functionNamesAt = entriesAt + entries.length * 4;
  const pieceNamesAt = functionNamesAt + entries.length * 4;
  const textAt = pieceNamesAt + pieces.length * 4;
  let end = textAt;
  const nameOffsets = names.map((name) => {
    end += name.length;
    return end - name.length;
  });

  const counts = [entries.length, pieces.length, out.words.length, statics.length, 0];
  const offsets = [entriesAt, functionNamesAt, pieceNamesAt, codeAt, textAt];
  const sounds = version === 6 ? [textAt, 0] : [];
  const words = Int32Array.from([version, counts, offsets, sounds, out.words, entries, nameOffsets].flat());
  return Buffer.concat([Buffer.from(words.buffer), ...names]);
}

/** Returns the entry point. */
function assembleFunction(body: ScriptSpec['functions'][string], out: Assembly): number {
  const entry = out.words.length;
  const locals = Array.from({ length: typeof body === 'function' ? body.length : 0 }, (_, cell) => ({ cell }));
  const allocations = locals.map(() => instruction(0x22));
  sequence(allocations, typeof body === 'function' ? body(...locals) : body, returns())(out);
  return entry;
}
