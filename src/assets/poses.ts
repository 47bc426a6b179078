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
