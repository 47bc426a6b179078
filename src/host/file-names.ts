// The names of the files that we write. The explorer's page bundles this, so it uses nothing of Node.

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** What some file system forbids or drops, and the escape character itself. */
const UNSAFE = /[\p{Cc}"%*/:<>?\\|]|^[. ]|[. ]$/gu;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9\xb9\xb2\xb3]) *(\.|$)/i;
const NOT_ASCII = /[^\0-\x7f]/gu;
/** Leaves room for the folder within Windows's 260 characters. */
const MOST_BYTES = 128;

const escaped = (text: string): string => bytesToHex(utf8ToBytes(text)).replace(/../g, '%$&');
const escapeFirst = (name: string): string => escaped(name[0]) + name.slice(1);

/** Equal for names that some disk takes for one: it may ignore letter case, or how an accent is encoded. */
export function diskKey(name: string): string {
  return name.normalize('NFD').toUpperCase().toLowerCase().normalize('NFC');
}

/** A subject's file name without its extension: its name, with `%xx` for what some disk cannot hold or tell apart. */
export function fileStem(name: string): string {
  // Names are in lower case already, but a disk may also take ß for ss, and ς for σ.
  return shortened(safe(name).replace(NOT_ASCII, (letter) => (diskKey(letter) === letter ? letter : escaped(letter))));
}

/** The folder for a look's pictures, which lies beside the gallery's files. */
export function lookFolder(lookName: string): string {
  const folder = shortened(safe(lookName));
  return ['index.html', 'manifest.json'].includes(diskKey(folder)) ? escapeFirst(folder) : folder;
}

/** A sheet's stem, when its atlas lies beside the gallery's `manifest.json`. */
export function stemBesideManifest(stem: string): string {
  return diskKey(stem) === 'manifest' ? escapeFirst(stem) : stem;
}

function safe(name: string): string {
  const stem = name.replace(UNSAFE, escaped) || '%';
  return WINDOWS_DEVICE.test(stem) ? escapeFirst(stem) : stem;
}

// No other name holds "%-", since a name's own percent signs are escaped.
function shortened(stem: string): string {
  if (utf8ToBytes(stem).length <= MOST_BYTES) return stem;
  const start = [...stem].slice(0, 24).join('');
  return `${start}%-${bytesToHex(sha256(utf8ToBytes(stem))).slice(0, 24)}`;
}
