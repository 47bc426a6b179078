import type { Layer } from '../../assets/layers.js';
import type { AssetStore } from '../../assets/store.js';
import { attempt, TaRasterError } from '../../diagnostics/error.js';
import type { Finding } from '../../diagnostics/finding.js';
import { findingOf } from '../../diagnostics/finding.js';
import { readPalette } from '../../formats/palette.js';

const FORM_NAMES = { jasc: 'a JASC palette', riff: 'a RIFF palette', pcx: 'a PCX picture', rgb: 'plain RGB' };

/** The game takes the first 1,024 bytes of PALETTE.PAL for its colours, whatever they are. */
export function paletteFindings({ files }: AssetStore): Finding[] {
  const file = files.find('palettes/palette.pal');
  const palette = file && attempt(() => readPalette(file.read(), file.shown));
  if (!file || !palette || palette instanceof TaRasterError || palette.form === 'native') return [];
  const problem =
    `it is ${FORM_NAMES[palette.form]}, which the game misreads, so that all colours come out wrong. ` +
    'Save it as 1,024 bytes: red, green, blue and 0 for each colour.';
  return [findingOf('palette-form', file.shown, problem)];
}

/** A folder or zip may be only the wrapping of a download, but the game mounts an HPI archive as it is. */
export function nestingFindings({ mounts }: Layer): Finding[] {
  return mounts.flatMap(({ name, format, nestedIn }) => {
    if (nestedIn === undefined) return [];
    const isWrapping = format === 'folder' || format === 'zip';
    const advice = isWrapping ? 'Install or pack the contents of that folder.' : 'Pack the contents of that folder.';
    const problem = `its game files lie one folder down, in ${nestedIn}, where the game does not look. ${advice}`;
    return findingOf('nested-source', name, problem, isWrapping ? { severity: 'note' } : {});
  });
}
