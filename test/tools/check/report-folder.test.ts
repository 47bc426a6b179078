import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ReportFolder } from '../../../src/tools/check/report-folder.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { refusal } from '../../support/pictures.js';
import { filesIn } from '../../support/small-mod.js';

const LIST = '.ta-raster-report';

test('clearing removes what was written, but not what has been changed since', () => {
  const root = tempFolder();
  for (const stem of ['a.diff', 'b.diff']) new ReportFolder(root).add(stem, 'png', 'Ours');
  writeFiles(root, { 'b.diff.png': 'Painted over' });
  expect(new ReportFolder(root).clear()).toBe(true);
  expect(filesIn(root)).toEqual(['b.diff.png']);
});

test("a list that names the user's files removes none of them", () => {
  const mine = ['a.diff.png', 'report/notes.txt', 'report/deep/a.diff.png'];
  const root = tempFolder(Object.fromEntries(mine.map((path) => [path, 'Mine'])));
  const folder = new ReportFolder(join(root, 'report'));
  folder.add('index', 'html', 'Ours');
  const digest = createHash('sha256').update('Mine').digest('hex');
  for (const path of ['../a.diff.png', join(root, 'a.diff.png'), 'notes.txt', 'deep/a.diff.png'])
    appendFileSync(join(folder.path, LIST), `${digest}  ${path}\n`);
  folder.clear();
  expect(filesIn(root)).toEqual(mine.sort());
});

test("a file of the user's in the list's place is refused", () => {
  const folder = new ReportFolder(tempFolder({ [LIST]: 'Mine' }));
  expect(() => folder.clear()).toThrow(refusal('io', /no such list/));
  expect(() => folder.add('index', 'html', '')).toThrow(refusal('io', /no such list/));
});

test.skipIf(process.platform === 'win32')('nothing is written through a link', () => {
  const root = tempFolder({ 'mine.txt': 'Mine', 'report/notes.txt': '' });
  symlinkSync('../mine.txt', join(root, 'report/a.diff.png'));
  expect(new ReportFolder(join(root, 'report')).add('a.diff', 'png', 'Ours')).toMatch(/a\.diff-2\.png$/);
  expect(readFileSync(join(root, 'mine.txt'), 'utf8')).toBe('Mine');
});
