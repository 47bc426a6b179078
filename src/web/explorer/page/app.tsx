// Starts the page that `serve` sends.

import { mount, startPage } from '../../widgets/start.js';
import { connect } from './connection.js';
import { Explorer } from './explorer.js';

function watchServer(onVersion: (version: string | undefined) => void): () => void {
  let changes: EventSource | undefined;
  function listen(): void {
    changes?.close();
    // A browser has six connections to a host for all its tabs, so a hidden tab gives its own back.
    if (changes && document.hidden) return;
    changes = new EventSource('/changes');
    changes.onerror = () => onVersion(undefined);
    changes.onmessage = ({ data }) => {
      onVersion(data);
      if (document.hidden) changes?.close();
    };
  }
  listen();
  document.addEventListener('visibilitychange', listen);
  return () => {
    changes?.close();
    document.removeEventListener('visibilitychange', listen);
  };
}

connect({
  fetch: (url, signal) => fetch(url, { signal }),
  watch: watchServer,
  lost: 'ta-raster serve has stopped. Start it again, and this page will carry on.',
});
startPage(() => mount('explorer', <Explorer />));
