import { type PoseFile, readPoseFile } from '../formats/pose-file.js';
import type { FileSystem } from './folder.js';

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
