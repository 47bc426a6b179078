import { existsSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Finding } from '../../diagnostics/finding.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

const escapeText = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** The workflow command by which GitHub Actions shows a finding beside its file, for `Terminal.command`. */
export function annotation({ rule, severity, message, file, line }: Finding, workspace: string): string {
  const place = file === undefined ? undefined : placeOf(file, workspace);
  const properties = Object.entries({ file: place?.path, line: place?.isItself && line, title: rule })
    .flatMap(([key, value]) => (value ? `${key}=${escapeProperty(String(value))}` : []))
    .join(',');
  return `${COMMANDS[severity]} ${properties}::${escapeText(`${message} [${rule}]`)}`;
}

/** A file in an archive is shown at the archive. One outside the workspace is in no commit, and has no place. */
function placeOf(file: string, workspace: string): { path: string; isItself: boolean } | undefined {
  let onDisk = resolve(file);
  while (!existsSync(onDisk) && dirname(onDisk) !== onDisk) onDisk = dirname(onDisk);
  const path = relative(workspace, onDisk);
  if (path.split(sep)[0] === '..' || isAbsolute(path)) return undefined;
  return { path: path.replaceAll(sep, '/'), isItself: onDisk === resolve(file) };
}
