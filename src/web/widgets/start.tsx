import { type ComponentChild, type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { IconButton } from './controls.js';

/** Runs from the document's head. The body stays unseen until `start` has added to it, so nothing flashes or jumps. */
export function startPage(start: () => void): void {
  const { classList } = document.documentElement;
  restoreTheme();
  classList.add('scripted', 'starting');
  addEventListener('DOMContentLoaded', () => {
    classList.remove('starting');
    mount('theme', <ThemeSwitch />);
    start();
  });
}

/** Renders into the element with this id, if the page has one. */
export function mount(id: string, contents: ComponentChild): void {
  const place = document.getElementById(id);
  if (place) render(contents, place);
}

type Theme = 'light' | 'dark';

const STORAGE_KEY = 'ta-raster-theme';
const root = document.documentElement;
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

const systemTheme = (): Theme => (prefersDark.matches ? 'dark' : 'light');
const shownTheme = (): Theme => (root.dataset.theme as Theme | undefined) ?? systemTheme();

function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // A page opened from disk or in a sandboxed frame may have no storage. The choice then lasts until it is closed.
  }
}

function restoreTheme(): void {
  withStorage((storage) => {
    const theme = storage.getItem(STORAGE_KEY);
    if (theme === 'light' || theme === 'dark') root.dataset.theme = theme;
  });
}

/** Choosing the system's own theme goes back to following the system. */
function chooseTheme(theme: Theme): void {
  const follows = theme === systemTheme();
  if (follows) delete root.dataset.theme;
  else root.dataset.theme = theme;
  withStorage((storage) => (follows ? storage.removeItem(STORAGE_KEY) : storage.setItem(STORAGE_KEY, theme)));
}

function ThemeSwitch(): JSX.Element {
  const [theme, setTheme] = useState(shownTheme);
  useEffect(() => {
    const follow = (): void => setTheme(shownTheme());
    prefersDark.addEventListener('change', follow);
    return () => prefersDark.removeEventListener('change', follow);
  }, []);
  const other = theme === 'dark' ? 'light' : 'dark';
  const swap = (): void => {
    chooseTheme(other);
    setTheme(other);
  };
  return <IconButton icon={other === 'dark' ? 'moon' : 'sun'} label={`Switch to the ${other} theme`} onClick={swap} />;
}
