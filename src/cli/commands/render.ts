import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import type { ButtonPlace } from '../../assets/button-places.js';
import type { SubjectName } from '../../assets/select.js';
import type { AssetStore } from '../../assets/store.js';
import { TaRasterError, usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding, findingOf } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import { counted, someOf } from '../../diagnostics/words.js';
import { diskKey, fileStem } from '../../host/file-names.js';
import { inAnyCase, withFile } from '../../host/io.js';
import { loadSubject, type OpenSource } from '../../host/jobs.js';
import { type Draft, isKept } from '../../host/save.js';
import type { Contents } from '../../host/write.js';
import { FORMATS, type Format, formatOf, formatOfFile } from '../../output/formats.js';
import { checkOutput } from '../../output/output.js';
import {
  type DrawnButton,
  drawButtons,
  fileNameOf,
  isOwnFile,
  isUnitButton,
  placesOf,
} from '../../tools/batch/button-art.js';
import { saveButtons } from '../../tools/batch/buttons.js';
import { atlasPath, type Drawn, drawFiles } from '../../tools/batch/save.js';
import { findStandIn, keysIn } from '../../tools/batch/subjects.js';
import { damageIn, damageText, refuseStandIns } from '../../tools/stand-ins.js';
import { type Command, type Invocation, STANDARD_OUTPUT } from '../command.js';
import { FILE_FLAGS, LOOK_FLAGS, SINGLE_LOOK_FLAGS, SOURCE_FLAGS } from '../keys.js';
import { checkedLook, onlyLook, refuseIdleDither } from '../looks.js';
import { inputsFor, saveOutput } from '../saving.js';
import { onlySubject, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';
import { acceptanceOf, exitStatus, reportRuleErrors, strictBaseline } from '../verdict.js';

export const command: Command = {
  summary: 'draw one picture',
  usage: '<source> [name...]',
  arguments: {
    '[source]': SOURCE_HELP,
    '[name...]':
      'a subject of any kind, or a scene file; not needed if there is only one. The showcase view takes several',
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
    'render totala armpw armcom armvp --view showcase -o sizes.png',
    'render totala armpw --action move --frames 30 -o walk.gif',
    'render totala "the pass" --rect 0,0,640,480 -o pass.png',
  ],
  run,
};

function run(invocation: Invocation): Promise<number> {
  const { options, config, terminal } = invocation;
  const format = chosenFormat(invocation);
  refuseIdleDither(invocation, [{ format }]);
  if (options.out === STANDARD_OUTPUT && process.stdout.isTTY)
    throw usageError('-o - would print a picture on the terminal. Pipe or redirect it, or give -o FILE.');

  return withSource(invocation, async (source) => {
    const { store } = source;
    const [named, ...others] = namedSubjects(invocation, source);
    const { name, kind } = named;
    const keysOf = keysIn(store, named);
    const drawn = findStandIn(store, named, onlyLook(invocation).drawFor(name, keysOf)) ?? named;
    const look = checkedLook({ ...invocation, flags: { ...invocation.flags, format } }, name, keysOf, drawn.kind);
    checkOutput(drawn.kind, look, format);
    const file = options.out ?? (others.length > 0 ? 'lineup' : fileStem(name)) + formatOf(format).ending;
    if (file === STANDARD_OUTPUT && look.sheet)
      throw usageError('--sheet writes an atlas beside the picture, so it cannot go with -o -. Give -o FILE.');
    const inputs = inputsFor(
      invocation,
      store,
      [drawn, ...others].map((each) => ({ ...each, look })),
    );
    const { places, unused } =
      others.length === 0 && isUnitButton(named, format) ? placesFor(store, name, options.out) : NO_PLACES;
    if (file !== STANDARD_OUTPUT && places.length === 0) inputs.refuse(look.sheet ? [file, atlasPath(file)] : [file]);
    const subject = loadSubject(store, drawn);
    const acceptance = acceptanceOf(invocation);
    refuseStandIns(store, [drawn, ...others], acceptance);
    const beside = others.map((each) => loadSubject(store, each));
    const {
      picture,
      drafts = [],
      buttons,
      fitScale = Infinity,
    }: Drawn = places.length > 0
      ? drawButtons(subject, look, named, places)
      : drawFiles(subject, look, format, named, file, beside);
    const [damage] = damageIn(store, picture.warnings, acceptance);
    const found = applyRules([...store.warnings, ...picture.warnings, ...unused], config.rules);
    const warnings = strictBaseline(invocation, store)([{ name, kind, warnings: found }]);
    printWarnings(terminal, warnings);
    if (damage) terminal.error(`${name}: ${damageText(damage)}`);
    if (look.scale !== undefined && look.scale > fitScale) {
      const fitting = Math.floor(fitScale * 1000) / 1000;
      terminal.note(
        `${name} does not fit at --scale ${look.scale}, so it is drawn at ${fitting}. Give a larger --size.`,
      );
    }

    const veto = damage && 'damaged';
    if (buttons) saveUnitButtons(invocation, store, buttons, damage !== undefined);
    else if (file === STANDARD_OUTPUT) await print(drafts[0].contents);
    else if (await saveOutput(invocation, ...drafts.map((draft): Draft => ({ ...draft, veto })))) {
      const { width, height } = picture;
      terminal.info(
        `Wrote ${file}${look.sheet ? ' and its atlas' : ''}: ${others.length > 0 ? counted(others.length + 1, 'subject') : `${kind} ${name}`}, ${width}×${height}.`,
      );
    }
    const errors = reportRuleErrors(invocation, warnings);
    return exitStatus(invocation, (damage ? 1 : 0) + errors.length, warnings);
  });
}

const NO_PLACES = { places: [], unused: [] };

/** Without `-o` a button goes to all its places. A file that is named is one of them, or else gets the button alone. */
function placesFor(
  store: AssetStore,
  unit: string,
  out: string | undefined,
): { places: ButtonPlace[]; unused: Finding[] } {
  if (out === STANDARD_OUTPUT) return NO_PLACES;
  const all = placesOf(store, unit);
  const namesOf = all.map(({ path }) => fileNameOf(store, { unit, path }));
  const places = all.filter((_, at) => out === undefined || diskKey(basename(out)) === diskKey(namesOf[at]));
  if (out === undefined || places.length > 0 || all.every(({ path }) => isOwnFile(unit, path)))
    return { places, unused: [] };
  const problem = `the game takes the button of ${unit} from ${someOf(namesOf)}, and never from this file. To write there, drop -o.`;
  return { places, unused: [findingOf('unused-button', out, problem)] };
}

function saveUnitButtons(invocation: Invocation, store: AssetStore, buttons: DrawnButton[], isDamaged: boolean): void {
  const { options, config, saving, terminal } = invocation;
  const placed = buttons.map((button) => ({
    ...button,
    isDamaged,
    file: options.out ?? inAnyCase('.', fileNameOf(store, button)),
  }));
  const { changes, outcomes, notes } = saveButtons(store, placed, saving);
  saving.changes.push(...changes);
  printWarnings(terminal, applyRules(notes, config.rules));
  const written = changes.filter((change) => !isKept(change)).map(({ file }) => file);
  if (written.length > 0 && !saving.dryRun)
    terminal.info(`Wrote the button of ${buttons[0].unit} into ${written.join(', ')}.`);
  for (const outcome of outcomes.values()) if (outcome instanceof TaRasterError) throw outcome;
}

/** The showcase view stands several side by side, in the order in which they were named. */
function namedSubjects(invocation: Invocation, source: OpenSource): SubjectName[] {
  const { names } = sourceAndNames(invocation);
  const { kind, lookFor } = onlyLook(invocation);
  const { view = 'game' } = names.length > 0 ? lookFor(names[0]) : {};
  if (view === 'game') return [onlySubject(invocation, source)];
  return names.flatMap(
    (name) => source.store.select([name], { kind, allLayers: invocation.options.allLayers }).subjects,
  );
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
