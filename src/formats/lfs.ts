// A checkout without Git LFS has a short text in the place of each file that LFS keeps.

import { isomorphicDecode } from '@exodus/bytes/encoding-lite.js';
import { TaRasterError } from '../diagnostics/error.js';

/** Git LFS takes no longer file for a pointer. */
export const MOST_POINTER_BYTES = 1024;

/** The error for a file that is only a pointer. */
export function lfsPointerError(bytes: Uint8Array, file: string): TaRasterError | undefined {
  if (bytes.length > MOST_POINTER_BYTES || !/^version https:\/\/(git-lfs|hawser)/.test(isomorphicDecode(bytes)))
    return undefined;
  const advice = 'Run `git lfs pull`, or in GitHub Actions check out with `lfs: true`.';
  const message = `${file}: this is a Git LFS pointer, not the file itself. ${advice}`;
  return new TaRasterError('malformed', message, { file, reason: 'lfs-pointer' });
}
