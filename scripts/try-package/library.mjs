import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { compare, decodePng, encodePng, openAssets, parse3do, render, renderFrames, TaRasterError } from 'ta-raster';
import schema from 'ta-raster/schema.json' with { type: 'json' };

const assets = openAssets('ta-raster-demo/mod');
const tank = assets.load('tank');
assert.ok(compare(decodePng(readFileSync('golden/tank.png')), decodePng(encodePng(render(tank)))).same);
assert.equal(renderFrames(tank, { directions: 4 }).length, 4);
assert.deepEqual(parse3do(readFileSync('ta-raster-demo/mod/objects3d/tank.3do')), tank.model);
assert.throws(() => assets.load('tnak'), TaRasterError);
assert.ok(schema.properties.looks);
assets.close();
