import { describeBattlefield, describeSprite } from '../../analysis/inspect/battlefield.js';
import { describeMenu } from '../../analysis/inspect/menu.js';
import { describePixelAt } from '../../analysis/inspect/pixel.js';
import { describeSource } from '../../analysis/inspect/source.js';
import { describeSubject } from '../../analysis/inspect/subject.js';
import { hasModel, KINDS } from '../../assets/kinds.js';
import { extensionOf } from '../../assets/names.js';
import type { AssetStore } from '../../assets/store.js';
import { isModel, type Subject } from '../../assets/subject.js';
import { usageError } from '../../diagnostics/error.js';
import { applyRules, type Finding } from '../../diagnostics/finding.js';
import { printWarnings } from '../../diagnostics/printer.js';
import type { OpenSource } from '../../host/jobs.js';
import type { FullLook } from '../../look/look.js';
import { LOOK_KEYS } from '../../look/options.js';
import { keysIn } from '../../tools/batch/subjects.js';
import type { Command, Invocation } from '../command.js';
import { battlefieldText, menuText, pixelText, sourceText, spriteText, subjectText } from '../inspect-text.js';
import { type Key, LOOK_FLAGS, type Options, SINGLE_LOOK_FLAGS, SOURCE_FLAGS } from '../keys.js';
import { checkedLook } from '../looks.js';
import { onlySubject, SOURCE_HELP, sourceAndNames, withSource } from '../source.js';
import { exitStatus } from '../verdict.js';

export const command: Command = {
  summary: "list what a source holds, or a subject's pieces, textures and pose",
  usage: '<source> [name]',
  arguments: { '[source]': SOURCE_HELP, '[name]': 'a subject of any kind (default: the source as a whole)' },
  flags: {
    Output: ['at', 'faces', 'vertices'],
    Source: SOURCE_FLAGS,
    ...LOOK_FLAGS,
    Look: SINGLE_LOOK_FLAGS,
    General: ['json', 'strict'],
  },
  examples: [
    'inspect mymod --game totala',
    'inspect totala armcom --faces',
    'inspect totala armpw --action move --tick 12 --json',
    'inspect totala armcom --heading 135 --at 20,18',
  ],
  run,
};

interface Inspection {
  data: object;
  text(): string;
  warnings: Finding[];
}

const SUBJECT_KEYS: Key[] = ['at', 'faces', 'vertices', 'look', ...LOOK_KEYS];

function run(invocation: Invocation): Promise<number> {
  const { flags, options, config, terminal } = invocation;
  if (flags.at && flags.faces) throw usageError('--at explains one pixel, so it cannot go with --faces. Drop one.');
  if (flags.vertices && !options.json) throw usageError('--vertices adds to the JSON. Add --json.');
  return withSource(invocation, (source) => {
    const inspection = meansSubject(invocation, source) ? ofSubject(invocation, source) : ofSource(invocation, source);
    const warnings = applyRules(inspection.warnings, config.rules);
    if (options.json) terminal.json({ ...inspection.data, warnings });
    else terminal.data(inspection.text());
    printWarnings(terminal, warnings);
    return exitStatus(invocation, 0, warnings);
  });
}

/** One .3do stands for its model. A flag that needs a subject stands for the source's only one. */
function meansSubject(invocation: Invocation, { path, store }: OpenSource): boolean {
  if (sourceAndNames(invocation).names.length > 0 || extensionOf(path) === '3do') return true;
  const typed = SUBJECT_KEYS.find((key) => invocation.flags[key] !== undefined);
  if (typed === undefined) return false;
  const { kind, allLayers } = invocation.options;
  if (store.list({ kind, allLayers }).length === 1) return true;
  throw usageError(`--${typed} is about one subject. Name it after the source, or drop the option to list them.`);
}

function ofSource({ options: { kind, allLayers } }: Invocation, { store }: OpenSource): Inspection {
  const data = describeSource(store, { kind, allLayers });
  const unlisted = kind ? [] : KINDS.filter((each) => !hasModel(each));
  const counts = () => unlisted.map((each) => ({ kind: each, count: store.list({ kind: each, allLayers }).length }));
  return { data, text: () => sourceText(data, counts()), warnings: data.warnings };
}

function ofSubject(invocation: Invocation, source: OpenSource): Inspection {
  const { store } = source;
  const { at } = invocation.options;
  const { name, kind, path = name } = onlySubject(invocation, source);
  const look = checkedLook(invocation, name, keysIn(store, { name, kind }), kind);
  const subject = store.load(path, { kind });
  const { data, text } = descriptionOf(store, subject, look, invocation.options);
  const pixel = at && describePixelAt(subject, look, at);
  return {
    data: { ...data, pixel },
    text: () => (pixel ? pixelText(pixel) : text()),
    warnings: [...new Set([...store.warnings, ...data.warnings])],
  };
}

function descriptionOf(store: AssetStore, subject: Subject, look: FullLook, { faces = false, vertices }: Options) {
  if (isModel(subject)) {
    const data = describeSubject(store, subject, look, vertices);
    return { data, text: () => subjectText(data, faces) };
  }
  if (faces || vertices) {
    throw usageError(`--${faces ? 'faces' : 'vertices'} is about a model, and ${subject.name} is a ${subject.kind}.`);
  }
  if (subject.kind === 'sprite') {
    const data = describeSprite(subject, look);
    return { data, text: () => spriteText(data) };
  }
  if (subject.kind === 'menu') {
    const data = describeMenu(subject, look);
    return { data, text: () => menuText(data) };
  }
  const data = describeBattlefield(subject, look);
  return { data, text: () => battlefieldText(data) };
}
