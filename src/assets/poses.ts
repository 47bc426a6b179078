import { type PoseFile, readPoseFile } from '../formats/pose-file.js';
import type { FileSystem } from './folder.js';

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
