// Remakes the JSON Schemas, and the docs' tables of keys, limits and rules.
import { writeFileSync } from 'node:fs';
import { pagesWithTables } from './doc-tables.js';
import { jsonSchemas } from './json-schemas.js';

for (const [file, text] of Object.entries({ ...jsonSchemas(), ...pagesWithTables() }))
  writeFileSync(new URL(`../${file}`, import.meta.url), text);
