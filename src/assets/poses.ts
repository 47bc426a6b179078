import { attempt, fileError, TaRasterError } from '../diagnostics/error.js';
import { checkLimit } from '../diagnostics/limits.js';
import { JsonFile } from '../formats/json.js';
import { type PoseFile, poseProblem } from '../formats/pose-file.js';
import { decodeText } from '../formats/text.js';
import type { FileSystem } from './folder.js';

const ADVICE = 'A pose file is what "ta-raster inspect --json" prints, or a part of it.';

export function readPoseFile(bytes: Uint8Array, file: string): PoseFile {
  checkLimit('textBytes', bytes.length, file);
  const { text } = decodeText(bytes, 'utf-8');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The slower parser knows the line and the cause.
    const located = text.trim() === '' ? undefined : attempt(() => new JsonFile(bytes, file));
    if (located instanceof TaRasterError)
      throw new TaRasterError('malformed', `${located.message} ${ADVICE}`, { file });
    throw fileError('malformed', file, `${located ? 'this is not JSON' : 'the file is empty'}. ${ADVICE}`);
  }
  const problem = poseProblem(value);
  if (problem) throw fileError('malformed', file, problem);
  return value as PoseFile;
}

/** The game path of a pose file that a scene in a layer names. */
export function posePathInLayers(written: string): string {
  const names = ['scenes'];
  for (const name of written.split(/[/\\]/)) {
    if (name === '..' && names.length > 0) names.pop();
    else if (name !== '.' && name !== '') names.push(name);
  }
  return names.join('/');
}

/** The path of a pose file that the scene at `scenePath` names. */
export function posePathOnDisk(written: string, scenePath: string): string {
  if (/^([/\\]|[a-z]:)/i.test(written)) return written;
  return scenePath.replace(/[^/\\]*$/, '') + written.replaceAll('\\', '/');
}

/** Gives the pose files that looks name. The last is kept for as long as it is unchanged, since a batch asks again. */
export class PoseReader {
  private last: { path: string; version: string; pose: PoseFile } | undefined;

  constructor(private readonly fileSystem: Pick<FileSystem, 'peek'>) {}

  read(source: string | PoseFile): PoseFile {
    if (typeof source !== 'string') return source;
    const { version, read } = this.fileSystem.peek(source, 'the pose');
    if (this.last?.path !== source || this.last.version !== version)
      this.last = { path: source, version, pose: readPoseFile(read(), source) };
    return this.last.pose;
  }
}
