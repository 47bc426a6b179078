import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { FindingList } from '../widgets/finding-list.js';
import { IconButton } from '../widgets/icon.js';
import { Layer, Viewer } from '../widgets/viewer.js';
import { type Zoom, ZoomChoice } from '../widgets/zoom.js';
import type { Card } from './cards.js';

interface SubjectDialogProps {
  /** One for each look. */
  cards: Card[];
  onStep(by: number): void;
  onClose(): void;
}

/** The larger view of one subject. */
export function SubjectDialog({ cards, onStep, onClose }: SubjectDialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [zoom, setZoom] = useState<Zoom>('fit');
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { name, kind, title, description, side } = cards.find(({ picture }) => picture) ?? cards[0];
  const warnings = new Map(cards.flatMap((card) => card.warnings).map((warning) => [warning.message, warning]));

  // The arrow keys keep their own meaning in the zoom control and in a picture that can scroll.
  function stepByKey({ key, target, altKey }: KeyboardEvent): void {
    const taken = (target as Element).matches(zoom === 'fit' ? 'input' : 'input, .viewer');
    if (!taken && !altKey && (key === 'ArrowLeft' || key === 'ArrowRight')) onStep(key === 'ArrowLeft' ? -1 : 1);
  }

  return (
    <dialog
      ref={dialog}
      class="subject"
      aria-label={title}
      onClose={onClose}
      onKeyDown={stepByKey}
      onPointerDown={({ target }) => target === dialog.current && dialog.current?.close()}
    >
      <div class="subject-body">
        <header>
          <div class="subject-text">
            <h2>{title}</h2>
            <p>
              <code>{name}</code> {[kind, side, description].filter(Boolean).map((fact) => ` · ${fact}`)}
            </p>
          </div>
          <IconButton icon="previous" label="Previous" onClick={() => onStep(-1)} />
          <IconButton icon="next" label="Next" onClick={() => onStep(1)} />
          <ZoomChoice value={zoom} onChange={setZoom} />
          <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
        </header>
        <div class="subject-looks">
          {cards.map((card) => (
            <LookFigure key={card.look} card={card} zoom={zoom} />
          ))}
        </div>
        {warnings.size > 0 && <FindingList findings={[...warnings.values()]} />}
      </div>
    </dialog>
  );
}

function LookFigure({ card: { picture, look, title, error }, zoom }: { card: Card; zoom: Zoom }): JSX.Element {
  return (
    <figure class="pane">
      {picture ? (
        <Viewer label={look || title} width={picture.width} height={picture.height} zoom={zoom}>
          <Layer key={picture.src} {...picture} alt={title} />
        </Viewer>
      ) : (
        <p class="notice error">{error}</p>
      )}
      <figcaption>
        {look && <b>{look}</b>}
        {picture && <span>{`${picture.width} × ${picture.height}`}</span>}
        {picture && <a href={picture.src}>{decodeURIComponent(picture.src)}</a>}
      </figcaption>
    </figure>
  );
}
