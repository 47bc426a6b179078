import { TaRasterError } from '../diagnostics/error.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path',
  EACCES: 'permission was denied. Check its owner and mode',
  EPERM: 'permission was denied. Check its owner and mode',
  EISDIR: 'it is a folder, where a file is needed',
  ENOTDIR: 'a part of the path is a file, where a folder is needed',
  EEXIST: 'a file is in the way of the folder. Choose another path',
  ENOSPC: 'the disk is full. Free some space and run again',
  EROFS: 'the disk is read-only. Choose another path',
  ELOOP: 'its symbolic links form a loop',
  ENAMETOOLONG: 'the name is too long',
};

/** Runs a file operation, and turns what the system refuses into an error of ours. `verb` is "read" or the like. */
export function withFile<T>(verb: string, file: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    if (cause instanceof TaRasterError || !(cause instanceof Error) || !('code' in cause)) throw cause;
    const code = String(cause.code);
    const message = `Cannot ${verb} ${file}: ${CAUSES[code] ?? cause.message}.`;
    throw new TaRasterError(code === 'ENOENT' ? 'not-found' : 'io', message, { file, cause });
  }
}
