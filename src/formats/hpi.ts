import { fileError } from '../problems/error.js';
import type { Report } from '../problems/finding.js';
import { checkLimit } from '../problems/limits.js';
import { type Archive, type RandomAccess, readRange } from './archive.js';
import { readHpi1 } from './hpi-v1.js';
import { readHpi2 } from './hpi-v2.js';
import { ByteReader } from './reader.js';

const VERSION_1 = 0x00010000;
const VERSION_2 = 0x00020000;
const SIGNATURE_BYTES = 8;

/** Opens a `.hpi`, `.ufo`, `.ccx` or `.gp3` archive. Only its directory is read. */
export function readHpi(source: RandomAccess, file: string, report: Report): Archive {
  checkLimit('archiveBytes', source.size, file);
  if (source.size === 0) throw fileError('malformed', file, 'the file is empty. Copy or download the archive again.');
  const signature = new ByteReader(readRange(source, 0, SIGNATURE_BYTES, file, 'the header'), file);
  if (signature.text(0, 2) === 'PK') {
    throw signature.malformed('this is a zip file, not an HPI archive. Unzip it, and use what is inside.');
  }
  if (signature.text(0, 4) !== 'HAPI') {
    throw signature.malformed('this is no HPI archive: it does not start with "HAPI". Replace it or remove it.');
  }

  const version = signature.u32(4);
  if (version === VERSION_1) return { format: 'hpi1', entries: readHpi1(source, file, report) };
  if (version === VERSION_2) return { format: 'hpi2', entries: readHpi2(source, file, report) };
  const problem =
    signature.text(4, 4) === 'BANK'
      ? 'this is a saved game (BANK), which holds no models. Use the game folder or one of its archives.'
      : `HPI version 0x${version.toString(16)} is unknown; only versions 1 and 2 are read. Pack the archive again.`;
  throw fileError('unsupported', file, problem);
}
