/** An instruction is the word `0x100KK00m`. These are the values of KK. */
export enum Op {
  Unknown = 0x00,
  Move = 0x01,
  Turn = 0x02,
  Spin = 0x03,
  StopSpin = 0x04,
  Show = 0x05,
  Hide = 0x06,
  Cache = 0x07,
  DontCache = 0x08,
  UnusedOnPiece = 0x09,
  DontShadow = 0x0a,
  MoveNow = 0x0b,
  TurnNow = 0x0c,
  Shade = 0x0d,
  DontShade = 0x0e,
  EmitSfx = 0x0f,
  WaitForTurn = 0x11,
  WaitForMove = 0x12,
  Sleep = 0x13,
  Push = 0x21,
  AllocateLocal = 0x22,
  Store = 0x23,
  Discard = 0x24,
  Add = 0x31,
  Subtract = 0x32,
  Multiply = 0x33,
  Divide = 0x34,
  BitAnd = 0x35,
  BitOr = 0x36,
  BitXor = 0x37,
  BitNot = 0x38,
  Rand = 0x41,
  Get = 0x42,
  GetWithArguments = 0x43,
  IsCargo = 0x44,
  CarrierId = 0x45,
  Less = 0x51,
  LessOrEqual = 0x52,
  Greater = 0x53,
  GreaterOrEqual = 0x54,
  Equal = 0x55,
  NotEqual = 0x56,
  And = 0x57,
  Or = 0x58,
  Xor = 0x59,
  Not = 0x5a,
  StartScript = 0x61,
  CallScript = 0x62,
  UnusedCall = 0x63,
  Jump = 0x64,
  Return = 0x65,
  JumpIfZero = 0x66,
  Signal = 0x67,
  SetSignalMask = 0x68,
  Explode = 0x71,
  Set = 0x82,
  AttachUnit = 0x83,
  DropUnit = 0x84,

  // Kingdoms, Spring and Recoil added the rest. Nobody has published what 39, 3A and 3B compute.
  Kingdoms39 = 0x39,
  Kingdoms3A = 0x3a,
  Kingdoms3B = 0x3b,
  PlaySound = 0x72,
  MissionCommand = 0x73,
  Scale = 0xa0,
  ScaleNow = 0xa1,
  WaitForScale = 0xa2,
  // These two are variants of Divide and CallScript, told apart by the whole word.
  Modulo = 0xa3,
  LuaCall = 0xa4,
}

/** What the m of Push and Store says about their inline word. */
export enum Place {
  Constant = 1,
  Cell = 2,
  Static = 4,
}

export const PLACE_MASK = 7;

/** The game looks only at bit 28 and at KK. */
export function decode(word: number): Op {
  if (word === 0x10034001) return Op.Modulo;
  if (word === 0x10062002 || word === 0x10062004) return Op.LuaCall;
  const op = (word >> 12) & 0xff;
  return word & 0x10000000 && op < Op.Modulo ? op : Op.Unknown;
}

/** How many words follow each instruction in the code. */
export const INLINE_WORDS = new Uint8Array(Op.LuaCall + 1);

for (const op of [
  ...[Op.Show, Op.Hide, Op.Cache, Op.DontCache, Op.Shade, Op.DontShade, Op.DontShadow, Op.UnusedOnPiece],
  ...[Op.EmitSfx, Op.Explode, Op.Scale, Op.ScaleNow, Op.WaitForScale, Op.PlaySound],
  ...[Op.Push, Op.Store, Op.Jump, Op.JumpIfZero],
]) {
  INLINE_WORDS[op] = 1;
}
for (const op of [
  ...[Op.Move, Op.Turn, Op.Spin, Op.StopSpin, Op.MoveNow, Op.TurnNow, Op.WaitForTurn, Op.WaitForMove],
  ...[Op.StartScript, Op.CallScript, Op.UnusedCall, Op.LuaCall, Op.MissionCommand],
]) {
  INLINE_WORDS[op] = 2;
}

/** An array, since every instruction looks itself up. */
const byOp = <Value>(values: Partial<Record<Op, Value>>): readonly (Value | undefined)[] =>
  Array.from(INLINE_WORDS, (_, op: Op) => values[op]);

const unknown = (): number => 0;

/** The instructions that take two values and give one, which is then cut to 32 bits. */
export const OPERATORS = byOp<(x: number, y: number) => number | boolean>({
  [Op.Add]: (x, y) => x + y,
  [Op.Subtract]: (x, y) => x - y,
  [Op.Multiply]: Math.imul,
  [Op.Divide]: (x, y) => x / y,
  [Op.Modulo]: (x, y) => (y === 0 ? 0 : x % y),
  [Op.BitAnd]: (x, y) => x & y,
  [Op.BitOr]: (x, y) => x | y,
  [Op.BitXor]: (x, y) => x ^ y,
  [Op.Xor]: (x, y) => x ^ y,
  [Op.Less]: (x, y) => x < y,
  [Op.LessOrEqual]: (x, y) => x <= y,
  [Op.Greater]: (x, y) => x > y,
  [Op.GreaterOrEqual]: (x, y) => x >= y,
  [Op.Equal]: (x, y) => x === y,
  [Op.NotEqual]: (x, y) => x !== y,
  [Op.And]: (x, y) => x !== 0 && y !== 0,
  [Op.Or]: (x, y) => x !== 0 || y !== 0,
  // Only a unit's own ports can draw it.
  [Op.Rand]: unknown,
  [Op.Kingdoms39]: unknown,
  [Op.Kingdoms3A]: unknown,
  [Op.Kingdoms3B]: unknown,
});

/** The instruction's second inline word says how many values it takes. */
export const COUNTED = -1;

/** Sounds, cargo and the like leave the pose alone, and only have to keep the stack straight. */
export const INERT = byOp<{ takes: number; givesZero?: boolean }>({
  [Op.DontShadow]: { takes: 0 },
  [Op.UnusedOnPiece]: { takes: 2 },
  [Op.UnusedCall]: { takes: COUNTED },
  [Op.IsCargo]: { takes: 1, givesZero: true },
  [Op.CarrierId]: { takes: 0, givesZero: true },
  [Op.AttachUnit]: { takes: 3 },
  [Op.DropUnit]: { takes: 1 },
  [Op.PlaySound]: { takes: 1, givesZero: true },
  [Op.MissionCommand]: { takes: COUNTED, givesZero: true },
  [Op.LuaCall]: { takes: COUNTED },
  [Op.Scale]: { takes: 2 },
  [Op.ScaleNow]: { takes: 1 },
  [Op.WaitForScale]: { takes: 0 },
});
