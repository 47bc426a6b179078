import { counted } from '../../diagnostics/words.js';
import type { LayerDescription, SourceDescription } from '../../inspect/source.js';
import { page, section, table, wrapped } from './layout.js';

const FORMATS = { folder: 'loose files', hpi1: 'HPI archive', hpi2: 'HPI archive, version 2', zip: 'zip archive' };
const ORIGINS = {
  option: 'given with --palette',
  layers: 'from the layers',
  'unit-pictures': 'guessed from the unit pictures, since no layer has one',
  'stand-in': 'a stand-in, since no layer has one',
};

export function sourceText({ source, engine, layers, palette, subjects, textures }: SourceDescription): string {
  const facts = [
    ['engine', engine],
    ['palette', [palette.file, ORIGINS[palette.origin]].filter(Boolean).join(', ')],
    ['shade table', palette.shadeTable ?? 'computed from the palette'],
    ['blend table', palette.blendTable ?? 'computed from the palette'],
    ['textures', `${counted(textures.count, 'name')} in ${counted(textures.files.length, 'file')}`],
  ];
  const kinds = Object.entries(subjects).map(([kind, { names, count, inAllLayers }]) => {
    const beneath = inAllLayers > count ? ` (${inAllLayers} with --all-layers)` : '';
    return section(`${counted(count, kind)}${beneath}`, wrapped(names));
  });
  return page([
    section(source, table(facts)),
    section('Layers, from the top', table(layers.flatMap(rowsOf))),
    ...kinds,
  ]);
}

function rowsOf({ name, isBase, mounts: [own, ...archives] }: LayerDescription, depth: number): string[][] {
  const beneath = isBase ? 'given with --game' : 'the game folder around the models';
  return [
    [`${depth + 1}. ${name}`, `${contentsOf(own)} (${depth === 0 ? 'the source' : beneath})`],
    ...archives.map((mount) => [`   ${mount.name}`, contentsOf(mount)]),
  ];
}

function contentsOf({ format, files, nestedIn }: LayerDescription['mounts'][number]): string {
  return [FORMATS[format], files !== null && counted(files, 'file'), nestedIn && `found in ${nestedIn}`]
    .filter(Boolean)
    .join(', ');
}
