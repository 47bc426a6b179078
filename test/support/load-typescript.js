import { findSourceMap, register } from 'node:module';

process.setSourceMapsEnabled(true);
register('./typescript-hooks.js', import.meta.url);

// Vite writes the stack traces, and knows only the source maps of the modules that it runs.
const viteTrace = Error.prepareStackTrace;
Error.prepareStackTrace = (error, sites) =>
  viteTrace(error, sites).replace(/(file:\S+\.tsx?):(\d+):(\d+)/g, (place, url, line, column) => {
    const origin = findSourceMap(url)?.findOrigin(Number(line), Number(column));
    return origin?.lineNumber ? `${url}:${origin.lineNumber}:${origin.columnNumber}` : place;
  });
