import { writeFileSync } from 'node:fs';
import { sceneSchema } from '../src/formats/scene.js';
import { configSchema } from './config-schema.js';

writeFileSync(new URL('../schema.json', import.meta.url), configSchema());
writeFileSync(new URL('../scene.schema.json', import.meta.url), sceneSchema());
