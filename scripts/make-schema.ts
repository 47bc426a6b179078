import { writeFileSync } from 'node:fs';
import { configSchema } from './config-schema.js';

writeFileSync(new URL('../schema.json', import.meta.url), configSchema());
