import { statSync } from 'node:fs';
import { extname } from 'node:path';
import { usageError } from '../../diagnostics/error.js';
import { applyRules } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { fileStem } from '../../host/file-names.js';
import { Inputs } from '../../host/inputs.js';
import { withFile } from '../../host/io.js';
import type { Draft } from '../../host/save.js';
import type { Contents } from '../../host/write.js';
import { FORMATS, type Format, formatOf, formatOfFile } from '../../output/formats.js';
import { checkOutput } from '../../output/output.js';
import { atlasPath, drawFiles } from '../../tools/batch/save.js';
import { findStandIn, keysIn } from '../../tools/batch/subjects.js';
import { damageIn, damageText, refuseStandIns } from '../../tools/stand-ins.js';
import { strictBaseline } from '../baseline.js';
import { type Command, exitStatus, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { FILE_FLAGS, LOOK_FLAGS, SINGLE_LOOK_FLAGS, SOURCE_FLAGS } from '../keys.js';
import { checkedLook, onlyLook, refuseIdleDither } from '../looks.js';
import { acceptanceOf, saveOutput } from '../saving.js';
import { onlySubject, SOURCE_HELP, withSource } from '../source.js';

export const command: Command = {
  summary: 'draw one picture',
  usage: '<source> [name]',
  arguments: {
    '[source]': SOURCE_HELP,
    '[name]': 'a subject of any kind, or a scene file; not needed if there is only one',
  },
  flags: {
    Output: [
      ['out', '-o, --out <file>', 'the picture, or - for standard output (default <name>.png)'],
      ['format', '--format <name>', `${FORMATS.join(', ')} (default: by the extension)`],
      'dither',
    ],
    Source: [...SOURCE_FLAGS, 'allowMissing'],
    ...LOOK_FLAGS,
    Look: SINGLE_LOOK_FLAGS,
    Files: FILE_FLAGS,
    General: ['strict'],
  },
  examples: [
    'render totala armcom --heading 135 --zoom 4',
    'render mymod mytank --game totala --size 256 --view showcase -o tank.png',
    'render totala armpw --action move --frames 30 -o walk.gif',
    'render totala "the pass" --rect 0,0,640,480 -o pass.png',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal } = invocation;
  const format = chosenFormat(invocation);
  refuseIdleDither(invocation, [format]);
  if (options.out === STANDARD_OUTPUT && process.stdout.isTTY)
    throw usageError('-o - would print a picture on the terminal. Pipe or redirect it, or give -o FILE.');

  return withSource(invocation, async (source) => {
    const { store } = source;
    const named = onlySubject(invocation, source);
    const { name, kind } = named;
    const keysOf = keysIn(store, named);
    const drawn = findStandIn(store, named, onlyLook(invocation).drawFor(name, keysOf)) ?? named;
    const look = checkedLook({ ...invocation, flags: { ...invocation.flags, format } }, name, keysOf, drawn.kind);
    checkOutput(drawn.kind, look, format);
    const file = options.out ?? fileStem(name) + formatOf(format).ending;
    if (file === STANDARD_OUTPUT && look.sheet)
      throw usageError('--sheet writes an atlas beside the picture, so it cannot go with -o -. Give -o FILE.');
    const inputs = new Inputs(store, [{ ...drawn, look }], [config.file, config.options.baseline]);
    if (file !== STANDARD_OUTPUT) inputs.refuse(look.sheet ? [file, atlasPath(file)] : [file]);
    const subject = store.load(drawn.path ?? drawn.name, { kind: drawn.kind });
    const acceptance = acceptanceOf(invocation);
    refuseStandIns(store, [drawn], acceptance);
    const { picture, drafts } = drawFiles(subject, look, format, named, file);
    const [damage] = damageIn(store, picture.warnings, acceptance);
    const found = { name, kind, warnings: applyRules([...store.warnings, ...picture.warnings], config.rules) };
    strictBaseline(invocation, store)([found]);
    const warnings = printWarnings(terminal, found.warnings);
    if (damage) terminal.error(`${name}: ${damageText(damage)}`);

    const veto = damage && 'damaged';
    if (file === STANDARD_OUTPUT) await print(drafts[0].contents);
    else if (await saveOutput(invocation, ...drafts.map((draft): Draft => ({ ...draft, veto })))) {
      const { width, height } = picture;
      terminal.info(`Wrote ${file}${look.sheet ? ' and its atlas' : ''}: ${kind} ${name}, ${width}×${height}.`);
    }
    return exitStatus(invocation, damage ? 1 : 0, warnings);
  });
}

/** Waits for each part to be taken, so that a slow reader does not make them pile up. */
async function print(contents: Contents): Promise<void> {
  if (typeof contents !== 'function') return void process.stdout.write(contents);
  for (const part of contents()) {
    const failure = await new Promise((resolve) => process.stdout.write(part, resolve));
    if (failure) return;
  }
}

/** An extension that was typed wins over the config file's format, and must agree with a typed one. */
function chosenFormat(invocation: Invocation): Format {
  const { flags, options } = invocation;
  const { out = STANDARD_OUTPUT } = options;
  const ofLook = onlyLook(invocation).format;
  if (out === STANDARD_OUTPUT) return ofLook;
  const format = ofLook === 'png' && options.format === undefined ? undefined : ofLook;
  if (/[\\/]$/.test(out) || withFile('write', out, () => statSync(out, { throwIfNoEntry: false }))?.isDirectory())
    throw usageError(`-o ${out} is a folder, and one picture needs a file name. "ta-raster batch" takes a folder.`);
  const extension = extname(out).slice(1);
  const chosen = extension === '' ? format : formatOfFile(out);
  if (!chosen) {
    const advice = `End it in .${FORMATS.join(', .')}${extension === '' ? ', or add --format' : ''}.`;
    throw usageError(`-o ${out} names no format that can be written. ${advice}`);
  }
  if (flags.format && flags.format !== chosen)
    throw usageError(`--format ${flags.format} contradicts -o ${out}. Drop --format, or change the extension.`);
  return chosen;
}
