import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { addressOf, type Change, changed, type View, viewAt } from './view.js';

/** Changes to the same fields that come closer than this, as in a drag, are one step of the history. */
const GESTURE_MS = 600;
/** Browsers ignore a page that writes its address too often. */
const WRITE_MS = 350;

/** With `amend`, the change is no step of its own. */
export type ChangeView = (change: Change | ((view: View) => Change), options?: { amend: boolean }) => void;

/** The view, kept in step with the address and the browser's history. */
export function useView(): [View, ChangeView] {
  const [view, setView] = useState(() => viewAt(location.search));
  const keeper = useMemo(() => new AddressKeeper(view, setView), []);
  useLayoutEffect(() => {
    addEventListener('popstate', keeper.follow);
    return () => removeEventListener('popstate', keeper.follow);
  }, []);
  return [view, keeper.change];
}

class AddressKeeper {
  private gesture = { fields: '', time: 0 };
  private timer: number | undefined;

  constructor(
    private view: View,
    private readonly show: (view: View) => void,
  ) {}

  readonly change: ChangeView = (given, options) => {
    const change = typeof given === 'function' ? given(this.view) : given;
    const next = changed(this.view, change);
    if (addressOf(next) === addressOf(this.view)) return;
    const fields = Object.keys({ ...change, ...change.look }).join();
    const continues = !change.name && fields === this.gesture.fields && Date.now() - this.gesture.time < GESTURE_MS;
    this.gesture = { fields, time: Date.now() };
    if (options?.amend) history.replaceState(null, '', addressOf(next));
    else if (continues) this.timer ??= window.setTimeout(() => this.write(), WRITE_MS);
    else {
      if (this.timer !== undefined) this.write();
      history.pushState(null, '', addressOf(next));
    }
    this.view = next;
    this.show(next);
  };

  readonly follow = (): void => {
    this.gesture = { fields: '', time: 0 };
    this.view = viewAt(location.search);
    this.show(this.view);
  };

  private write(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    history.replaceState(null, '', addressOf(this.view));
  }
}
