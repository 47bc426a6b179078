/** Gives a whole number from 0 up to, and without, its argument. */
export type Random = (below: number) => number;
type Mutation = (bytes: Buffer, random: Random) => Buffer;

export function seededRandom(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % Math.max(below, 1);
  };
}

const oneOf = <T>(items: readonly T[], random: Random): T => items[random(items.length)];

const EDGES = [0, 1, 2, 3, 4, 8, 10, 16, 32, 127, 128, 255, 256, 1024, 4096, 16_384, 32_767, 32_768, 65_535, 65_536];
const EDGES_32 = [...EDGES, -1, -2, -65_536, 0xffffff, 0x10000000, 0x7ffffffc, 0x7fffffff, 0x80000000];
const TOKENS = [
  ...'[]{}=;,:"\\/*.-!(|#\r\n\t\0\x1a\xe9\xff',
  ...['//', '/*', '*/', '};', '..', '\xef\xbb\xbf', '\xff\xfe', '\\u0000', '\\ud800', '[]', '{}', '""', '[x]{'],
];
const WORDS = [
  ...['', '0', '1', '-1', '0.5', '360', '1e999', '4294967296', '0xffff', 'null', 'true', '[]', '{}', '[""]'],
  ...['__proto__', 'constructor', '../x', 'x.s3o', 'x.lua', 'x'.repeat(300)],
];

/** A header holds most of a format's counts and offsets, so it gets a good share of the damage. */
const placeIn = (bytes: Buffer, random: Random): number =>
  random(random(4) === 0 ? Math.min(bytes.length, 64) : bytes.length);

function splice(bytes: Buffer, at: number, removed: number, added: Uint8Array = new Uint8Array()): Buffer {
  return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
}

function overwrite(bytes: Buffer, at: number, value: number, width: number, bigEndian = false): Buffer {
  const field = Buffer.from(Int32Array.of(value).buffer).subarray(0, width);
  (bigEndian ? field.reverse() : field).copy(bytes, at);
  return bytes;
}

/** A place whose 32 bits could be an offset or a count, if a few tries find one. Records are seldom aligned. */
function fieldIn(bytes: Buffer, random: Random): { at: number; value: number } {
  for (let tries = 0; ; tries++) {
    const at = placeIn(bytes, random);
    const value = at + 4 <= bytes.length ? bytes.readUInt32LE(at) : 0;
    if ((value > 0 && value < bytes.length) || tries === 40) return { at, value };
  }
}

function partOf(bytes: Buffer, random: Random, longest: number): Buffer {
  const at = random(bytes.length);
  return bytes.subarray(at, at + 1 + random(longest));
}

/** Puts an awkward word, or another match, in the place of a match. The text mostly still parses. */
const replacing =
  (pattern: RegExp): Mutation =>
  (bytes, random) => {
    const matches = [...bytes.toString('latin1').matchAll(pattern)];
    if (matches.length === 0) return bytes;
    const { 0: match, index } = oneOf(matches, random);
    const other = random(2) === 0 ? oneOf(WORDS, random) : oneOf(matches, random)[0];
    return splice(bytes, index, match.length, Buffer.from(other, 'latin1'));
  };

const ANY: Mutation[] = [
  (bytes, random) => overwrite(bytes, placeIn(bytes, random), random(256), 1),
  (bytes, random) => {
    bytes[placeIn(bytes, random)] ^= 1 << random(8);
    return bytes;
  },
  (bytes, random) => splice(bytes, random(bytes.length), 0, partOf(bytes, random, 64)),
  (bytes, random) =>
    random(2) === 0 ? bytes.subarray(0, random(bytes.length)) : splice(bytes, random(bytes.length), random(32)),
];

const BINARY: Mutation[] = [
  ...ANY,
  (bytes, random) => overwrite(bytes, placeIn(bytes, random), oneOf(EDGES, random), 2, random(4) === 0),
  (bytes, random) => overwrite(bytes, placeIn(bytes, random) & ~3, oneOf(EDGES_32, random), 4, random(4) === 0),
  (bytes, random) => overwrite(bytes, fieldIn(bytes, random).at, oneOf(EDGES_32, random), 4),
  // These two make records share data, and links run in circles.
  (bytes, random) => overwrite(bytes, fieldIn(bytes, random).at, fieldIn(bytes, random).value, 4),
  (bytes, random) => {
    const { at, value } = fieldIn(bytes, random);
    return overwrite(bytes, at, oneOf([at, value, bytes.length], random) + random(9) - 4, 4);
  },
  (bytes, random) => {
    partOf(bytes, random, 52).copy(bytes, random(bytes.length) & ~3);
    return bytes;
  },
];

const TEXT: Mutation[] = [
  ...ANY,
  replacing(/[\w.#-]+/g),
  replacing(/\d+/g),
  replacing(/(?<==|: )("[^"]*"|[\w.]+)/g),
  replacing(/(?<=[=[]|: \[?")[^";\]]*/g),
  (bytes, random) => splice(bytes, random(bytes.length + 1), random(2), Buffer.from(oneOf(TOKENS, random), 'latin1')),
  (bytes, random) => {
    const token = Buffer.from(oneOf(TOKENS, random), 'latin1');
    return splice(bytes, random(bytes.length + 1), 0, Buffer.alloc(token.length << random(14), token));
  },
];

/** Leaves the syntax whole. */
const NUMBERS: Mutation[] = [
  (bytes, random) => {
    const matches = [...bytes.toString('latin1').matchAll(/(?<=[ =[])-?[\d.]+(?=[,; \]])/g)];
    const { 0: match, index } = oneOf(matches, random);
    const edge = oneOf(random(4) === 0 ? EDGES_32 : EDGES, random);
    return splice(bytes, index, match.length, Buffer.from(String(random(4) === 0 ? -edge : edge)));
  },
];

const MUTATIONS = { binary: BINARY, text: TEXT, numbers: NUMBERS };
export type Damage = keyof typeof MUTATIONS;

/** Damages a copy of the bytes once for each edit. An edit is any number, and always does the same. */
export function mutate(original: Uint8Array, edits: readonly number[], damage: Damage): Buffer {
  return edits.reduce((bytes: Buffer, edit) => {
    const random = seededRandom(edit);
    return oneOf(MUTATIONS[damage], random)(bytes, random);
  }, Buffer.from(original));
}
