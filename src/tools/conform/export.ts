import { jsonDocument } from '../../diagnostics/printer.js';
import { encodePng } from '../../formats/png.js';
import { checkFolder } from '../../host/places.js';
import type { Saving } from '../../host/save.js';
import { type FolderChanges, type FolderOwner, syncFolder } from '../vendor/folder.js';
import { infoOf, RULES, type Suite } from './suite.js';

const OWNER: FolderOwner = { command: 'conform', list: 'ta-raster-conform.txt' };

export function exportSuite(suite: Suite, folder: string, saving: Saving): FolderChanges {
  checkFolder('--export', folder);
  const cases = suite.cases.map((each) => {
    const { name, rule, needs, kind, look, design } = each;
    const { pad, without } = design;
    return { name, rule, needs, kind, subject: name, look, slots: suite.slotsOf(each), pad, without };
  });
  const files = new Map<string, Uint8Array | string>([
    ['README.md', readme(suite)],
    ['cases.json', jsonDocument({ rules: RULES.map(infoOf), cases })],
    ...[...suite.files].map(([path, bytes]) => [`game/${path}`, bytes] as const),
    ...suite.cases.map((each) => [`expected/${each.name}.png`, encodePng(suite.expected(each))] as const),
  ]);
  return syncFolder(folder, files, { owner: OWNER, saving });
}

function readme({ cases }: Suite): string {
  const sections = RULES.map(infoOf).map(({ rule, statement, evidence }) => {
    const pictures = cases.filter((each) => each.rule === rule).map(({ name }) => `![${name}](expected/${name}.png)`);
    return [`### ${rule}`, statement.replaceAll('*', '\\*'), evidence, pictures.join('\n')].join('\n\n');
  });
  return `# The conformance suite of ta-raster

Draw each case of \`cases.json\` from the game files in \`game/\`, save it as \`<name>.png\` in a folder of your own, and run:

    ta-raster conform --actual YOUR_FOLDER

- Draw the \`subject\` as its \`kind\` and \`look\` say. For a unit, \`slots\` is the pose, so no script has to run.
  If a case has \`without\`, draw it as if that file were missing.
- Save an indexed PNG with the 256 colours of \`game/palettes/PALETTE.PAL\`, in which index 1 is transparent. Or save those
  colours as RGBA, with alpha 0 where nothing is drawn. \`look.background\` is an index to fill the picture with first.
- Any size and margins will do, at one pixel for each of the game's. Only a scene, which is its \`rect\` or its minimap, and the cases of
  \`image-bounds\` and \`small-pieces\` must have the size of their pictures in \`expected/\`.

In the package, \`docs/conformance.md\` has every field and file layout, and \`docs/fidelity.md\` has the evidence for the rules.
The art and palette are ta-raster's own, under its MIT licence. No file here comes from the game.

## The rules

${sections.join('\n\n')}
`;
}
