import type { SubjectName } from '../assets/select.js';
import type { Look } from '../render/look.js';
import { flag } from '../render/option-types.js';
import { LOOK_OPTIONS, type OptionName } from '../render/options.js';
import { NEUTRAL } from '../web/explorer/protocol.js';
import type { Invocation } from './command.js';
import { DEFAULT_FILE } from './config.js';
import { singleLook } from './looks.js';
import { shellCommand } from './shell-command.js';
import { sourceAndNames } from './source.js';

/** The `render` command that writes one picture of the invocation's source, when run in the same folder. */
export function renderCommand(invocation: Invocation, picture: SubjectName & { look: Look; file: string }): string {
  const { name, kind, look, file } = picture;
  const { config, options } = invocation;
  // `render` reads the config file too, so what that sets and the picture lacks has to be undone.
  const configured = singleLook({ flags: {}, options: config.options, config }, name);
  const values: Record<string, unknown> = {};
  for (const key of Object.keys(configured)) values[key] = NEUTRAL[key as keyof Look];
  for (const [key, value] of Object.entries(look)) values[key] = value ?? values[key];
  const cannotBeUndone = Object.keys(configured).some((key) => values[key] === undefined);

  const { game = [], palette, engine } = options;
  const flags = [
    ...game.flatMap((path) => flagWords('game', path)),
    ...Object.entries({ palette, engine, kind, ...values }).flatMap(([key, value]) => flagWords(key, value)),
    ...(cannotBeUndone ? ['--no-config'] : flagWords('config', config.file === DEFAULT_FILE ? undefined : config.file)),
    ...(file.startsWith('-') ? flagWords('out', file) : ['-o', file]),
  ];
  const subject = [sourceAndNames(invocation).path, name];
  const words = subject.some((word) => word.startsWith('-')) ? [...flags, '--', ...subject] : [...subject, ...flags];
  return shellCommand(['render', ...words], process);
}

function flagWords(key: string, value: unknown): string[] {
  if (value === undefined) return [];
  const text = String(value);
  if (LOOK_OPTIONS[key as OptionName]?.type === flag) return [text === 'true' ? `--${key}` : `--no-${key}`];
  return [`--${key}`, text];
}
