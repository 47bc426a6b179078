// Remakes the JSON Schemas, and the docs' tables of options, keys, limits and rules.
import { writeFileSync } from 'node:fs';
import { pagesWithTables } from './doc-tables.js';
import { jsonSchemas } from './json-schemas.js';

for (const [file, text] of Object.entries({ ...jsonSchemas(), ...(await pagesWithTables()) }))
  writeFileSync(new URL(`../${file}`, import.meta.url), text);
