import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, type BuildResult, build as esbuild, type Metafile } from 'esbuild';

/**
 * Builds as esbuild does, and ends each file with the licences of the packages in it. They go into the file itself,
 * because the browser build and the pages are copied and published on their own.
 */
export async function build<Options extends BuildOptions>(options: Options): Promise<BuildResult<Options>> {
  const result = await esbuild({ ...(options as BuildOptions), metafile: true });
  for (const [path, { inputs }] of Object.entries(result.metafile.outputs)) {
    const notices = Buffer.from(noticesFor(inputs));
    // A build that writes nothing has one output, with no path.
    const [unwritten] = result.outputFiles ?? [];
    if (unwritten) unwritten.contents = Buffer.concat([unwritten.contents, notices]);
    else appendFileSync(path, notices);
  }
  return result as BuildResult<Options>;
}

function noticesFor(inputs: Metafile['outputs'][string]['inputs']): string {
  const used = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  const folders = used.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort().map(noticeOf).join('');
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').replaceAll('\r', '');
  const { name, version } = JSON.parse(read('package.json'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file ? read(file) : '';
  if (!/copyright/i.test(text)) throw new Error(`${folder} is bundled, and its licence was not found.`);
  // The `!` asks a user's own minifier to keep it. One curly quote would make V8 hold the whole file in UTF-16.
  return `\n/*! This file contains ${name} ${version}, under this licence:\n\n${text.trim().replace(/[“”]/g, '"')}\n*/\n`;
}
