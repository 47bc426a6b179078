import type { SubjectName } from '../../assets/select.js';
import { checkKind, checkText } from '../../assets/store.js';
import type { Kind } from '../../assets/subject.js';
import { usageError } from '../../diagnostics/error.js';
import { checkLimit } from '../../diagnostics/limits.js';
import type { FullLook, Look } from '../../render/look.js';
import { isOptionName, optionFromText, readOptions } from '../../render/options.js';
import { samplesOf } from '../../render/settings.js';
import { type LookText, TILE } from './protocol.js';

/** Stands in an address for the starting look's pose, since a request may not choose a file to read. */
const GIVEN_POSE = 'given';

/** The parameters of a request. Each is taken once, and those that are left over are the look. */
export class Query {
  private readonly left: Map<string, string>;

  constructor(parameters: URLSearchParams) {
    this.left = new Map(parameters);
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

  wholeNumber(key: string): number {
    const text = this.take(key) ?? '';
    if (!/^\d{1,9}$/.test(text)) throw usageError(`${key} must be a whole number; got "${text}".`);
    return Number(text);
  }

  /** `start` is the subject's starting look, whose background alone may be a file. */
  look(start: Look): Look {
    const look: FullLook = Object.fromEntries(
      [...this.left].map(([key, text]) => [key, isOptionName(key) ? optionFromText(key, text) : text]),
    );
    if (isTile(look.background))
      throw usageError('In an address, background is a palette index or a colour. Give a PNG to serve --background.');
    if (this.left.get('background') === TILE) look.background = isTile(start.background) ? start.background : undefined;
    if (look.pose !== undefined && look.pose !== GIVEN_POSE)
      throw usageError('An address cannot name a pose file. Give it to serve --pose.');
    if (look.pose !== undefined) look.pose = start.pose;
    const { frames, step, directions, sheet } = readOptions(look);
    if ((frames ?? step ?? directions ?? sheet) !== undefined)
      throw usageError('The explorer draws one frame at a time. For an animation or a sheet, use ta-raster render.');
    checkExplorable(look);
    return look;
  }
}

/** One thread answers every request, so the explorer's limits are tighter than those of `render`. */
export function checkExplorable(look: Look): void {
  const given = readOptions(look);
  const { size = [0], tick = 0 } = given;
  checkLimit('exploredSamples', Math.max(...size) * samplesOf(given));
  checkLimit('exploredTicks', tick);
}

export const isTile = (background: Look['background']): background is string => /\.png$/i.test(String(background));

export function lookText(look: Look): LookText {
  const given = Object.entries(look).filter(([, value]) => value !== undefined);
  const text: LookText = Object.fromEntries(
    given.flatMap(([key, value]) => {
      const word = key === 'pose' ? GIVEN_POSE : [value].flat().join('\n');
      return word === '' ? [] : [[key, word]];
    }),
  );
  return isTile(look.background) ? { ...text, background: TILE } : text;
}
