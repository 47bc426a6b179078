import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judge } from '../../../src/tools/check/judge.js';
import { pixelNotes } from '../../../src/tools/check/pixel-notes.js';
import { ReportBuilder } from '../../../src/tools/check/report.js';
import { pictureResult } from '../../../src/tools/check/result.js';
import type { Explanation } from '../../../src/views/explain.js';
import { repaint, resultWith } from '../../support/checks.js';
import { useCli } from '../../support/cli.js';
import { sketch } from '../../support/pictures.js';
import { preloading, smallMod } from '../../support/small-mod.js';

const picture = sketch(['456'], { hotspot: { x: 0, y: 0 } });
const sample = { subject: 'ant', piece: 'deck', pieceIndex: 0, fill: 'color', color: 4 } as const;
const explaining = (picture, at: Explanation['at']): Explanation => ({
  picture,
  at,
  byFaces: (describe) => (x, y) => describe(at(x, y)),
});
const explanation = explaining(picture, (x) => ({ samples: [{ ...sample, face: x }], effects: [] }));
const golden = sketch(['.457'], { hotspot: { x: 1, y: 0 } });
const judgement = judge(golden, picture, { mode: 'golden', maxPixels: 0 });

function notesWithin(changed: number, unchanged: number) {
  const evidence = { ...judgement, drawing: { standsFor: 'actual', explanation } } as const;
  const found = pixelNotes(evidence, { changed, unchanged })?.provenance;
  return Array.from(found?.index ?? [], (number) => found?.notes[number][0]?.split(', ')[1]).slice(1);
}

test('notes lie over our drawing in the common area', () => {
  expect(notesWithin(1000, 1000)).toEqual(['face 0', 'face 1', 'face 2']);
});

test('with no room at all, each pixel that differs still has its face', () => {
  expect(notesWithin(0, 0)).toEqual([undefined, undefined, 'face 2']);
});

const cli = useCli();

/** As a time-out in CI would, once the report has begun. */
const killedInReport = preloading(`
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  const open = fs.openSync;
  fs.openSync = (file, ...rest) => /report/.test(file) ? process.kill(process.pid, 'SIGKILL') : open(file, ...rest);
  syncBuiltinESMExports();`);

test('a check that is killed during its report has given its verdict, JUnit file and job summary', async () => {
  const cwd = smallMod();
  const env = { ...killedInReport, GITHUB_STEP_SUMMARY: 'summary.md' };
  const args = ['check', 'mod', '--golden', 'golden', '--junit', 'junit.xml', '--json'];
  const { status, stdout } = await cli(args, { cwd, env });
  expect(status).toBeNull();
  expect(JSON.parse(stdout).results).toHaveLength(3);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('tests="3" failures="3"');
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8').match(/<test\w+ [^>]* time="\d+\.\d{3}"/g)).toHaveLength(5);
  expect(readFileSync(join(cwd, 'summary.md'), 'utf8')).toContain('ta-raster check failed');
});

test('so has a diff', async () => {
  const cwd = smallMod();
  for (const folder of ['a', 'b']) await cli(['batch', 'mod', '-o', folder], { cwd });
  repaint(cwd, 'b/ant.png', 1);
  const { stdout } = await cli(['diff', 'a', 'b', '-o', 'report'], { cwd, env: killedInReport });
  expect(stdout).toMatch(/2 same, 1 changed\.\n$/);
});

test('the job summary ends with the place of the report', async () => {
  const cwd = smallMod(['ant']);
  await cli(['check', 'mod', '--golden', 'golden'], { cwd, env: { GITHUB_STEP_SUMMARY: 'summary.md' } });
  expect(readFileSync(join(cwd, 'summary.md'), 'utf8')).toMatch(/\n\nThe report is ta-raster-report.*\n$/);
});

const square = (side: number) => ({ ...sketch(['4']), width: side, height: side, pixels: new Uint8Array(side * side) });

/** Every pixel is drawn alike. */
function evidenceFor(picture, onPixel = () => {}) {
  const at = () => {
    onPixel();
    return { samples: [], effects: [] };
  };
  return {
    status: 'new',
    message: '',
    actual: picture,
    drawing: { standsFor: 'actual', explanation: explaining(picture, at) },
  } as const;
}

async function gather(count: number, evidence) {
  const results = Array.from({ length: count }, (_, at) => resultWith({ name: `u${at}`, ...pictureResult(evidence) }));
  const gathered = new ReportBuilder({ labels: { expected: 'a', actual: 'b' } });
  let drawn = 0;
  const evidenceOf = () => {
    drawn++;
    return evidence;
  };
  await gathered.gather({ results, evidenceOf }, {});
  return { drawn, isPartial: gathered.isPartial };
}

test('a report draws only so many failures again, and only so many pixels', async () => {
  expect(await gather(500, evidenceFor(square(1)))).toEqual({ drawn: 500, isPartial: false });
  expect(await gather(3000, evidenceFor(square(1)))).toEqual({ drawn: 500, isPartial: true });
  expect(await gather(10, evidenceFor(square(4000)))).toEqual({ drawn: 2, isPartial: true });
});

test('pixels that share one note still use up the budget', () => {
  let asked = 0;
  pixelNotes(
    evidenceFor(square(100), () => asked++),
    { changed: 0, unchanged: 1000 },
  );
  expect(asked).toBeLessThanOrEqual(2000);
});
