import type { Kind } from '../../assets/kinds.js';
import type { SubjectName } from '../../assets/select.js';
import { checkKind, checkText } from '../../assets/store.js';
import { type TaRasterError, usageError } from '../../diagnostics/error.js';
import { checkLimit, LIMITS } from '../../diagnostics/limits.js';
import type { OptionValue } from '../../diagnostics/option-names.js';
import { grouped } from '../../diagnostics/words.js';
import type { FullLook, Look } from '../../look/look.js';
import { filesOfLook, isOptionName, optionFromText, readOptions } from '../../look/options.js';
import { FILE_WORDS, type FileOption, isShowcase, type LookText, labelOf } from './protocol.js';

const FILE_OPTIONS = Object.entries(FILE_WORDS) as [FileOption, string][];

const isFile = (option: keyof Look, value: unknown): boolean =>
  option === 'pose' ? value !== undefined : filesOfLook({ [option]: value }).length > 0;

/** The parameters of a request. Each is taken once, and those that are left over are the look. */
export class Query {
  private readonly left: Map<string, string>;

  constructor(private readonly parameters: URLSearchParams) {
    this.left = new Map(parameters);
    // It only makes a browser ask again.
    this.left.delete('version');
  }

  take(key: string): string | undefined {
    const value = this.left.get(key);
    this.left.delete(key);
    return value;
  }

  subject(): SubjectName {
    const [name = '', kind = ''] = [this.take('name'), this.take('kind')];
    checkText(name, 'The name');
    checkKind(kind);
    return { name, kind: kind as Kind };
  }

  /** The first choice is the default. */
  choice<Word extends string>(key: string, choices: readonly Word[]): Word {
    const text = this.take(key) ?? choices[0];
    const chosen = choices.find((word) => word === text);
    if (!chosen) throw usageError(`${key} must be one of ${choices.join(', ')}; got "${text}".`);
    return chosen;
  }

  wholeNumber(key: string): number {
    const text = this.take(key) ?? '';
    if (!/^\d{1,9}$/.test(text)) throw usageError(`${key} must be a whole number; got "${text}".`);
    return Number(text);
  }

  /** `start` is the subject's starting look, whose files are the only ones that a request can have read. */
  look(start: Look): FullLook {
    const look: FullLook = Object.fromEntries(
      [...this.left].map(([key, text]) => [key, isOptionName(key) ? optionFromText(key, text) : text]),
    );
    for (const [option, word] of FILE_OPTIONS) {
      if (isFile(option, look[option]) && look[option] !== word) throw fileRefusal(option);
      if (look[option] === word)
        Object.assign(look, { [option]: isFile(option, start[option]) ? start[option] : undefined });
    }
    const { frames, step, directions, sheet } = readOptions(look);
    if ((frames ?? step ?? directions ?? sheet) !== undefined)
      throw usageError('The explorer draws one frame at a time. For an animation or a sheet, use ta-raster render.');
    checkExplorable(look);
    return look;
  }

  /** An error as the page tells it: of the controls and what was typed into them, and not of flags. */
  explain({ message, limit, options = [] }: TaRasterError): string {
    const typed = (names: readonly string[]): string =>
      names
        .flatMap((name) => (this.parameters.has(name) ? `${labelOf(name)} ${this.parameters.get(name)}` : []))
        .join(' with ');
    if (limit === 'exploredSamples') {
      const most = grouped(LIMITS.exploredSamples.most);
      return `${typed(['size', 'samples'])} is too large for the explorer. Size times Samples can be at most ${most}.`;
    }
    if (limit === 'exploredTicks')
      return `${typed(['tick'])} is too late. The explorer goes up to ${grouped(LIMITS.exploredTicks.most)}.`;
    if (limit && typed(options)) return `${typed(options)} makes the picture too large. Try less.`;
    return message;
  }
}

/** How messages name a control. */
export function asLabel(key: string, value?: OptionValue): string | undefined {
  if (!isOptionName(key)) return undefined;
  if (value === undefined) return labelOf(key);
  return `${labelOf(key)} ${typeof value === 'boolean' ? (value ? 'on' : 'off') : value}`;
}

function fileRefusal(option: keyof Look): TaRasterError {
  return usageError(
    option === 'background'
      ? 'In an address, background is a palette index or a colour. Give a PNG to serve --background.'
      : `An address cannot name a file. Give it to serve --${option}.`,
  );
}

/** One thread answers every request, so the explorer's limits are tighter than those of `render`. */
export function checkExplorable(look: Look): void {
  const { size = [0], tick = 0, antialias = true, samples = isShowcase(look) ? 2 : 4 } = readOptions(look);
  checkLimit('exploredSamples', Math.max(...size) * (antialias ? samples : 1));
  checkLimit('exploredTicks', tick);
}

export function lookText(look: FullLook): LookText {
  const text: LookText = Object.fromEntries(
    Object.entries(look)
      .map(([key, value]) => [key, [value ?? ''].flat().join(key === 'rect' ? ',' : '\n')])
      .filter(([, word]) => word !== ''),
  );
  for (const [option, word] of FILE_OPTIONS) if (isFile(option, look[option])) text[option] = word;
  return text;
}
