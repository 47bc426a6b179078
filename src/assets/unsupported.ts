import { fileError, type TaRasterError } from '../diagnostics/error.js';
import type { Finding } from '../diagnostics/finding.js';
import { extensionOf } from './names.js';

/** The model formats of later engines. */
export const FOREIGN_MODELS = ['s3o', '3dm', 'dae', 'obj', 'gltf', 'glb'];

const ADVICE: Partial<Record<string, string>> = {
  sd7: '.sd7 (7-Zip) archives are not read. Unpack it with 7-Zip and name the folder, or pack it again as .sdz.',
  lua: 'Lua units are not read, only .fbi files. Their .3do models can be drawn as the kind model.',
  ...Object.fromEntries(
    FOREIGN_MODELS.map((extension) => [
      extension,
      `.${extension} models are not read, only .3do. Export the model as .3do, for example from Upspring.`,
    ]),
  ),
  ...Object.fromEntries(
    ['glb', 'gltf'].map((extension) => [
      extension,
      `the game does not read .${extension} models. Make a .3do of it with "ta-raster import", or give its path as the source.`,
    ]),
  ),
};

/** Whether this is a file that modders have, and that we know not to read. */
export function isUnsupported(file: string): boolean {
  return Object.hasOwn(ADVICE, extensionOf(file));
}

export function unsupportedError(file: string): TaRasterError {
  return fileError('unsupported', file, `${ADVICE[extensionOf(file)]}`);
}

/** For an error whose code is `unsupported`. */
export const unsupportedFinding = ({ message, file }: Pick<TaRasterError, 'message' | 'file'>): Finding => ({
  rule: 'unsupported-file',
  severity: 'warning',
  message,
  file,
});

/** One finding for files of one unsupported type, however many they are. */
export function unsupportedFiles([file, ...others]: readonly string[]): Finding {
  const more = others.length === 0 ? '' : ` and ${others.length} more`;
  return unsupportedFinding({ message: `${file}${more}: ${ADVICE[extensionOf(file)]}`, file });
}
