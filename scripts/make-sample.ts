import { mkdirSync, writeFileSync } from 'node:fs';
import { sampleFiles } from './sample/files.js';

const files = Object.entries(sampleFiles());
for (const [path, contents] of files) {
  const file = new URL(`../sample/${path}`, import.meta.url);
  mkdirSync(new URL('.', file), { recursive: true });
  writeFileSync(file, contents);
}
console.log(`Wrote ${files.length} files to sample/.`);
