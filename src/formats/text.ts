import { getBOMEncoding, isomorphicDecode, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** TA and Kingdoms read Windows-1252. Spring's files, and JSON, are UTF-8. */
export type Encoding = 'windows-1252' | 'utf-8';

const CTRL_Z = '\x1a';
export const NOT_ASCII = /[^\0-\x7f]/;

/** Reads a text file up to its first NUL, and without a final Ctrl-Z. A BOM overrules `encoding`. */
export function decodeText(
  bytes: Uint8Array,
  encoding: Encoding = 'windows-1252',
): { text: string; endedInCtrlZ: boolean } {
  const [text] = legacyHookDecode(bytes, encoding).split('\0', 1);
  let end = text.length;
  while (end > 0 && ` \t\r\n${CTRL_Z}`.includes(text[end - 1])) end--;
  const ctrlZAt = text.indexOf(CTRL_Z, end);
  return { text: ctrlZAt < 0 ? text : text.slice(0, ctrlZAt), endedInCtrlZ: ctrlZAt >= 0 };
}

/** A file name as the game reads it, so that the name in a unit file finds it. */
export const decodeName = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'windows-1252');

/** How a file that is not ASCII seems to have been saved. This is for messages: it never changes how a file is read. */
export function apparentEncoding(bytes: Uint8Array): 'utf-8-bom' | 'utf-16-bom' | 'utf-16' | Encoding {
  const marked = getBOMEncoding(bytes);
  if (marked) return marked === 'utf-8' ? 'utf-8-bom' : 'utf-16-bom';
  if (/^([^\0]\0[^\0]\0|\0[^\0]\0[^\0])/.test(isomorphicDecode(bytes.subarray(0, 4)))) return 'utf-16';
  return decodeText(bytes, 'utf-8').text.includes('\ufffd') ? 'windows-1252' : 'utf-8';
}

/** The form in which names are compared: the game ignores the case of ASCII letters, and of no others. */
export function foldCase(name: string): string {
  return NOT_ASCII.test(name) ? name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : name.toLowerCase();
}
