import { fileError, type TaRasterError } from '../diagnostics/error.js';
import { type Finding, findingFrom } from '../diagnostics/finding.js';
import { extensionOf } from './names.js';

/** The model formats of later engines. */
export const FOREIGN_MODELS = ['s3o', '3dm', 'dae', 'obj', 'gltf', 'glb'];

function adviceOn(file: string): string | undefined {
  const extension = extensionOf(file);
  if (extension === 'sd7')
    return '.sd7 (7-Zip) archives are not read. Unpack it with 7-Zip and name the folder, or pack it again as .sdz.';
  if (extension === 'lua')
    return 'Lua units are not read, only .fbi files. Their .3do models can be drawn as the kind model.';
  if (extension === 'glb' || extension === 'gltf')
    return `the game does not read .${extension} models. Make a .3do of it with "ta-raster import", or give its path as the source.`;
  if (!FOREIGN_MODELS.includes(extension)) return undefined;
  return `.${extension} models are not read, only .3do. Export the model as .3do, for example from Upspring.`;
}

/** Whether this is a file that modders have, and that we know not to read. */
export const isUnsupported = (file: string): boolean => adviceOn(file) !== undefined;

export const unsupportedError = (file: string): TaRasterError => fileError('unsupported', file, `${adviceOn(file)}`);

/** For an error whose code is `unsupported`. */
export const unsupportedFinding = (error: TaRasterError): Finding => findingFrom(error, 'unsupported-file');

/** One finding for files of one unsupported type, however many they are. */
export function unsupportedFiles([file, ...others]: readonly string[]): Finding {
  const more = others.length === 0 ? '' : ` and ${others.length} more`;
  return { rule: 'unsupported-file', severity: 'warning', message: `${file}${more}: ${adviceOn(file)}`, file };
}
