import type { JSX } from 'preact';
import { counted } from '../../../diagnostics/words.js';
import type { PieceEntry } from '../protocol.js';
import { Field, rowAfter, ValueBox } from './fields.js';
import { usePage } from './state.js';

/** A comma between braces belongs to its glob. */
const BETWEEN_GLOBS = /\s*,(?![^{]*\})\s*/;

/** Highlights the chosen piece, and hides or shows any. */
export function PieceTree({ pieces }: { pieces: PieceEntry[] }): JSX.Element {
  const { view, frame, change } = usePage();
  const { look, piece: chosen } = view;
  const at = pieces.findIndex(({ id }) => id === chosen);
  const pixels = frame?.light?.pixels;
  const choose = (piece: string): void => change({ piece });
  const globsOf = (option: 'hide' | 'show'): string[] => look[option]?.split('\n') ?? [];

  function isShown(row: number): boolean {
    const { name } = pieces[row];
    // The answer may be one click behind.
    if (globsOf('show').includes(name)) return true;
    if (globsOf('hide').includes(name)) return false;
    const isBehind = (['hide', 'show'] as const).some((option) => frame?.look[option]?.split('\n').includes(name));
    return frame?.visible?.[isBehind ? 'unedited' : 'now'][row] ?? true;
  }

  /** A piece that goes back to what the script made of it is no longer named. */
  function flip(row: number): void {
    const { name } = pieces[row];
    const shows = !isShown(row);
    const wasNamed = globsOf(shows ? 'hide' : 'show').includes(name);
    const [hide, show] = [globsOf('hide'), globsOf('show')].map((globs) => globs.filter((glob) => glob !== name));
    if (!wasNamed || frame?.visible?.unedited[row] !== shows) (shows ? show : hide).push(name);
    change({ look: { hide: hide.join('\n'), show: show.join('\n') } });
  }

  function walk(event: KeyboardEvent): void {
    if (event.key === 'Escape') choose('');
    if (event.key === ' ' && pieces[at]?.name) {
      event.preventDefault();
      flip(at);
    }
    const to = rowAfter(event, at, pieces.length);
    if (to === undefined || !pieces[to]) return;
    choose(pieces[to].id);
    document.getElementById(`piece-${to}`)?.scrollIntoView({ block: 'nearest' });
  }

  const globBox = (option: 'hide' | 'show', label: string): JSX.Element => (
    <Field label={label}>
      <ValueBox
        {...{ option, label }}
        text={globsOf(option).join(', ')}
        placeholder="flare*, door?"
        onChange={(text) => change({ look: { [option]: text.split(BETWEEN_GLOBS).filter(Boolean).join('\n') } })}
      />
    </Field>
  );

  return (
    <>
      <div class="thumbnail-fields">
        {globBox('hide', 'Hide')}
        {globBox('show', 'Show')}
      </div>
      <p class="panel-hint" role="status">
        {at < 0 || pixels === undefined
          ? 'Choose a piece to highlight it. Untick it to hide it.'
          : `${chosen} ${pixels > 0 ? `draws ${counted(pixels, 'pixel')}` : 'is not visible'} in this view.`}
      </p>
      <div
        class="pieces"
        role="tree"
        aria-label="Pieces"
        aria-activedescendant={at < 0 ? undefined : `piece-${at}`}
        tabIndex={0}
        onKeyDown={walk}
      >
        {pieces.map(({ id, name, depth, faces }, row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree takes the keys
          <div
            key={id}
            id={`piece-${row}`}
            class="row piece"
            style={{ '--depth': depth }}
            role="treeitem"
            aria-level={depth + 1}
            aria-selected={row === at}
            onClick={() => choose(row === at ? '' : id)}
          >
            <input
              type="checkbox"
              aria-label={`Show ${id}`}
              tabIndex={-1}
              checked={isShown(row)}
              disabled={name === ''}
              onClick={(event) => event.stopPropagation()}
              onChange={() => flip(row)}
            />
            <code>{id}</code> <span>{faces > 0 ? counted(faces, 'face') : 'no faces'}</span>
          </div>
        ))}
      </div>
    </>
  );
}
