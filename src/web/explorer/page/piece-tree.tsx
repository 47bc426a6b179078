import type { JSX } from 'preact';
import { counted } from '../../../diagnostics/words.js';
import type { PieceEntry } from '../protocol.js';
import { rowAfter } from './list-keys.js';

interface PieceTreeProps {
  pieces: PieceEntry[];
  chosen: string;
  /** How many pixels of the picture the chosen piece draws. */
  pixels: number | undefined;
  onChoose(id: string): void;
}

export function PieceTree({ pieces, chosen, pixels, onChoose }: PieceTreeProps): JSX.Element {
  const at = pieces.findIndex(({ id }) => id === chosen);
  function walk(event: KeyboardEvent): void {
    if (event.key === 'Escape') onChoose('');
    const to = rowAfter(event, at, pieces.length);
    if (to === undefined || !pieces[to]) return;
    onChoose(pieces[to].id);
    document.getElementById(`piece-${to}`)?.scrollIntoView({ block: 'nearest' });
  }
  return (
    <>
      <p class="panel-hint" role="status">
        {at < 0 || pixels === undefined
          ? 'Choose a piece to light it in the picture.'
          : `${chosen} ${pixels > 0 ? `draws ${counted(pixels, 'pixel')}` : 'is not seen'} in this view.`}
      </p>
      <div
        class="pieces"
        role="tree"
        aria-label="Pieces"
        aria-activedescendant={at < 0 ? undefined : `piece-${at}`}
        tabIndex={0}
        onKeyDown={walk}
      >
        {pieces.map(({ id, depth, faces }, row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree takes the keys
          <div
            key={id}
            id={`piece-${row}`}
            class="row piece"
            style={{ '--depth': depth }}
            role="treeitem"
            aria-level={depth + 1}
            aria-selected={row === at}
            onClick={() => onChoose(row === at ? '' : id)}
          >
            <code>{id}</code> <span>{faces > 0 ? counted(faces, 'face') : 'no faces'}</span>
          </div>
        ))}
      </div>
    </>
  );
}
