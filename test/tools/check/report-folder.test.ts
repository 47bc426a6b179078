import { readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodePng } from '../../../src/formats/png.js';
import { sealedStill } from '../../../src/output/formats.js';
import { ReportFolder } from '../../../src/tools/check/report-folder.js';
import { tempFolder } from '../../support/files.js';
import { sketch } from '../../support/pictures.js';
import { filesIn } from '../../support/small-mod.js';

const folderAt = (path: string) => new ReportFolder(path, { changes: [], isAskedFor: true });
const OURS = sealedStill(sketch(['4']));

test('clearing removes what an earlier run wrote, but not what has been changed since', () => {
  const root = tempFolder({ 'a.diff.png': OURS, 'b.diff.png': encodePng(sketch(['5'])), 'mine.png': OURS });
  for (const name of filesIn(root)) utimesSync(join(root, name), 1, 1);
  folderAt(root).clear();
  expect(filesIn(root)).toEqual(['b.diff.png', 'mine.png']);
});

test.skipIf(process.platform === 'win32')('nothing is written through a link', () => {
  const root = tempFolder({ 'mine.txt': 'Mine', 'report/notes.txt': '' });
  symlinkSync('../mine.txt', join(root, 'report/a.diff.png'));
  expect(folderAt(join(root, 'report')).addPicture('a.diff', OURS)).toMatch(/a\.diff-2\.png$/);
  expect(readFileSync(join(root, 'mine.txt'), 'utf8')).toBe('Mine');
});
