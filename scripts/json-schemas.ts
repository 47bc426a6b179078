import { type ConversionConfig, type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import type * as v from 'valibot';
import { CONFIG, FLAG_KEYS } from '../src/cli/config.js';
import { SCENE } from '../src/formats/scene.js';
import { LOOK_KEYS } from '../src/look/options.js';

/** Describes values as they are written: by the last schema of each pipe, without what our own code does to them. */
const AS_WRITTEN: ConversionConfig = { typeMode: 'output', ignoreActions: ['transform', 'check'] };

function textOf(title: string, schema: v.GenericSchema, definitions?: ConversionConfig['definitions']): string {
  const config: ConversionConfig = {
    ...AS_WRITTEN,
    definitions,
    overrideSchema({ valibotSchema }): JsonSchema | undefined {
      // What only a program can give, such as a picture in memory.
      if (valibotSchema.type === 'custom') return { not: {} };
      if (valibotSchema.type !== 'map') return undefined;
      const { value } = valibotSchema as v.MapSchema<v.GenericSchema, v.GenericSchema, undefined>;
      const { $schema, $defs, ...additionalProperties } = toJsonSchema(value, config);
      return { type: 'object', additionalProperties };
    },
  };
  const { $schema, ...rest } = toJsonSchema(schema, config);
  return `${JSON.stringify({ $schema, title, ...rest }, null, 2)}\n`;
}

/** The text of each JSON Schema, from the definitions that check the files. */
export const jsonSchemas = (): Record<string, string> => ({
  'schema.json': textOf('ta-raster.json', CONFIG, Object.fromEntries(LOOK_KEYS.map((key) => [key, FLAG_KEYS[key]]))),
  'scene.schema.json': textOf('A scene for ta-raster', SCENE),
});
