import type { JSX } from 'preact';

const OUTLINES = {
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.5 10.5L14 14',
  sun: 'M8 5a3 3 0 1 0 0 6a3 3 0 0 0 0-6M8 1v1M8 14v1M1 8h1M14 8h1M3 3l.8.8M13 13l-.8-.8M3 13l.8-.8M13 3l-.8.8',
  moon: 'M13.5 9.5A6 6 0 1 1 6.5 2.5a5.2 5.2 0 0 0 7 7',
  close: 'M3.5 3.5l9 9M12.5 3.5l-9 9',
  previous: 'M10 3L5 8l5 5',
  next: 'M6 3l5 5l-5 5',
  play: 'M4.5 3v10L13 8z',
  pause: 'M5.5 3v10M10.5 3v10',
  copy: 'M6 6h8v8H6zM3.5 10H2V2h8v1.5',
  done: 'M3 8.5l3.5 3.5L13 4.5',
};

export type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick(): void;
}

export function IconButton({ icon, label, onClick }: IconButtonProps): JSX.Element {
  return (
    <button type="button" class="button square" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
