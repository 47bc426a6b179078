// Makes single changes at random, and holds each review against a slow sweep of every heading and action.
// TA_RASTER_CHANGES=200 makes that many, half in the sample and half in the corpus. TA_RASTER_SEED picks others.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { KINDS } from '../../../src/assets/kinds.js';
import type { AssetStore } from '../../../src/assets/store.js';
import { isModel, partsOf, type Subject } from '../../../src/assets/subject.js';
import { attempt } from '../../../src/diagnostics/error.js';
import { readGaf } from '../../../src/formats/gaf.js';
import type { Picture } from '../../../src/formats/picture.js';
import { openStore } from '../../../src/host/store.js';
import type { FullLook } from '../../../src/look/look.js';
import { ACTIONS } from '../../../src/script/actions.js';
import { CheckAgainst } from '../../../src/tools/check/against.js';
import { drawExact } from '../../../src/views/exact.js';
import { buildDrawCalls } from '../../../src/views/model/draw-calls.js';
import { simulate } from '../../../src/views/model/simulate.js';
import { renderLook, requestFor } from '../../../src/views/render.js';
import { corpusPath, corpusTest } from '../../support/corpus.js';
import { projectPath, tempFolder, writeFiles } from '../../support/files.js';
import { commit } from '../../support/repository.js';
import { filesIn } from '../../support/small-mod.js';

const CHANGES = Number(process.env.TA_RASTER_CHANGES ?? 12);
const SEED = process.env.TA_RASTER_SEED ?? '1';
const TIMEOUT = CHANGES * 120_000;

let draws = 0;
const below = (limit: number) => createHash('sha256').update(`${SEED} ${draws++}`).digest().readUInt32LE() % limit;
const pick = <T>(items: readonly T[]) => items[below(items.length)];

/** Each piece's record in a 3DO, as its counts and the places of its vertices and faces. */
function piecesIn(bytes: Buffer, at = 0) {
  const [vertices, faces, vertexAt, faceAt, sibling, child] = [4, 8, 36, 40, 44, 48].map((field) =>
    bytes.readInt32LE(at + field),
  );
  const others = [sibling, child].flatMap((next) => (next ? piecesIn(bytes, next) : []));
  return faces > 0 ? [{ vertices, faces, vertexAt, faceAt }, ...others] : others;
}

const add = (bytes: Buffer, at: number, amount: number) => bytes.writeInt32LE((bytes.readInt32LE(at) + amount) | 0, at);
const PUSH_CONSTANT = 0x10021001;

interface Change {
  /** As its subjects show it. */
  file: string;
  /** Edits the bytes, or gives new ones. */
  edit(bytes: Buffer): unknown;
  /** Whether it is among the inputs of one that reads the file. */
  isInputOf?(subject: Subject): boolean;
}

const CHANGERS: Record<string, (subjects: Subject[]) => Change> = {
  vertex: (subjects) => ({
    file: pick(subjects.filter(isModel)).file,
    edit(bytes) {
      const { vertices, vertexAt } = pick(piecesIn(bytes));
      add(bytes, vertexAt + below(vertices * 3) * 4, pick([-3, -1, -0.25, 0.25, 1, 3]) * 0x10000);
    },
  }),
  face: (subjects) => ({
    file: pick(subjects.filter(isModel)).file,
    edit(bytes) {
      const { faces, faceAt } = pick(piecesIn(bytes));
      const { faces: others, faceAt: otherAt } = pick(piecesIn(bytes));
      const [face, other] = [faceAt + below(faces) * 32, otherAt + below(others) * 32];
      bytes[face] += 7;
      bytes.copy(bytes, face + 16, other + 16, other + 20);
    },
  }),
  texel(subjects) {
    const texturesOf = (subject: Subject) =>
      isModel(subject) ? subject.mesh.pieces.flatMap(({ faces }) => faces.flatMap(({ texture }) => texture ?? [])) : [];
    const { file, name } = pick([...new Set(subjects.flatMap(texturesOf))]);
    return {
      file,
      isInputOf: (subject) => texturesOf(subject).some((texture) => texture.name === name),
      edit(bytes) {
        const entry = readGaf(bytes, file, () => {}).find((each) => each.name.toLowerCase() === name);
        // The pixels of a raw frame are a view of the file.
        const { pixels } = pick(entry?.frames() ?? []);
        pixels[below(pixels.length)] += 100;
      },
    };
  },
  constant: (subjects) => ({
    file: pick(subjects.flatMap((subject) => (isModel(subject) && subject.script?.file) || [])),
    edit(bytes) {
      const words = Array.from({ length: (bytes.length >> 2) - 1 }, (_, at) => at * 4);
      const at = pick(words.filter((word) => bytes.readInt32LE(word) === PUSH_CONSTANT)) + 4;
      add(bytes, at, bytes.readInt32LE(at) || 4096);
    },
  }),
  key(subjects) {
    const unit = pick(subjects.filter(({ kind }) => kind === 'unit'));
    const other = pick(subjects.filter(({ kind }) => kind === 'unit')).definition.get('objectname');
    const key = pick(['bmcode', 'zbuffer', 'activatewhenbuilt', 'canfly', 'objectname', 'buildcostmetal']);
    const value = key === 'objectname' ? other : unit.definition.get(key) === '1' ? 0 : 1;
    return {
      file: unit.definitionFile as string,
      isInputOf: () => key !== 'buildcostmetal',
      edit: (bytes) =>
        bytes
          .toString('latin1')
          .replace(new RegExp(`^\\s*${key}\\s*=.*?;`, 'gim'), '')
          .replace('{', `{ ${key}=${value};`),
    };
  },
  tile: (subjects) => ({
    file: pick(subjects.filter(({ kind }) => kind === 'map')).file,
    edit(bytes) {
      const [width, height, tileMap, tiles] = [4, 8, 12, 24].map((field) => bytes.readUInt32LE(field));
      bytes.writeUInt16LE(below(tiles), tileMap + 2 * below((width >> 1) * (height >> 1)));
    },
  }),
};

/** Every degree as it stands, and every pose of ten seconds of each action, from headings that change from pose to pose. */
function looksDifferent(...pair: Subject[]) {
  const differ = (sides: Picture[][]) => {
    const [before, now] = sides.map((pictures) => Buffer.concat(pictures.map(({ pixels }) => pixels)));
    return !before.equals(now);
  };
  const stills: FullLook[] = pair.every(isModel) ? [{}, { directions: 360 }] : [{}];
  const still = stills.find((look) => differ(pair.map((subject) => renderLook(subject, look).pictures)));
  if (still || !pair.every(isModel)) return still;

  const seen = new Set<string>();
  for (const action of pair[0].script ? [undefined, ...ACTIONS] : []) {
    const requests = pair.map((subject) => requestFor(subject, { action, tick: 0, frames: 300, directions: 6 }));
    const sides = requests.map((request) => simulate(request).states);
    for (let tick = 0; tick < 300; tick++) {
      const poses = JSON.stringify(sides.map((states) => states[tick].unit.pose));
      if (seen.has(poses)) continue;
      const orientation = { heading: (seen.add(poses).size * 4099) & 0xffff, pitch: 0, bank: 0 };
      const calls = sides.map((states, at) => buildDrawCalls([states[tick]], { ...requests[at], orientation }));
      if (differ(calls.map((each) => drawExact(each).pictures))) return { action, tick, ...orientation };
    }
  }
  return undefined;
}

/** As the command does it, but without the report, which would take most of the time. */
async function review(path: string, store: AssetStore) {
  const looks = [
    { name: undefined, kind: undefined, format: 'png', lookFor: () => ({}), drawFor: () => undefined } as const,
  ];
  const request = { against: 'HEAD', names: [], looks, maxPixels: 0, acceptance: {} };
  const check = await CheckAgainst.open({ path, ready: path, options: {}, store }, request);
  await check.compare({ threads: 1 });
  check.close();
  return check.results;
}

async function holdsAgainstTheSweep(...folders: string[]) {
  draws = 0;
  const cwd = tempFolder();
  // Only the contents are copied, since the corpus may be read-only.
  for (const folder of folders)
    writeFiles(
      join(cwd, 'mod'),
      Object.fromEntries(filesIn(folder).map((file) => [file, readFileSync(join(folder, file))])),
    );
  const store = openStore(join(commit(cwd), 'mod'));
  const subjects = KINDS.flatMap((kind) =>
    store.list({ kind }).map((name) => attempt(() => store.load(name, { kind }))),
  ).filter((subject): subject is Subject => 'kind' in subject);
  const tally = { changed: 0, nowhere: 0, missed: [] as string[], misnamed: [] as string[] };

  for (let count = 0; count < CHANGES / 2; count++) {
    const [sort, changer] = Object.entries(CHANGERS)[count % Object.keys(CHANGERS).length];
    const { file, edit, isInputOf = () => true } = changer(subjects);
    const path = relative(cwd, file);
    const [original, bytes] = [readFileSync(file), readFileSync(file)];
    const text = edit(bytes);
    writeFiles(cwd, { [path]: typeof text === 'string' ? Buffer.from(text, 'latin1') : bytes });

    const now = openStore(join(cwd, 'mod'));
    const results = await review(join(cwd, 'mod'), now);
    expect(results.length).toBeGreaterThan(20);
    for (const { name, kind, status, changes } of results) {
      const before = subjects.find((subject) => subject.name === name && subject.kind === kind);
      const label = `${count}: a ${sort} of ${path}, in ${kind} ${name}`;
      const isInput =
        before?.sources.some(({ shown }) => shown === file) && [before, ...partsOf(before)].some(isInputOf);
      if (!isInput) {
        const isNamed = changes !== undefined || !['same', 'skipped'].includes(status);
        if (isNamed && (before || status !== 'skipped')) tally.misnamed.push(label);
      } else if (status !== 'same') tally.changed++;
      else {
        const look = looksDifferent(before as Subject, now.load(name, { kind }));
        if (look) tally.missed.push(`${label}, with ${JSON.stringify(look)}`);
        else tally.nowhere++;
      }
    }
    now.close();
    if (process.env.TA_RASTER_CHANGES) console.log(count, sort, path, JSON.stringify(tally));
    writeFiles(cwd, { [path]: original });
  }
  store.close();
  expect(tally).toMatchObject({ missed: [], misnamed: [] });
  expect(tally.changed).toBeGreaterThan(CHANGES / 8);
}

const NAME = 'a review misses no subject that looks different, and names none whose inputs are equal';
test(`${NAME}, in the sample`, () => holdsAgainstTheSweep(projectPath('sample')), TIMEOUT);
corpusTest(`${NAME}, in the corpus`, () => holdsAgainstTheSweep(corpusPath('game'), corpusPath('maps')), TIMEOUT);
