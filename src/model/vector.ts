export type Vector = readonly [x: number, y: number, z: number];

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export function normalized([x, y, z]: Vector): Vector {
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  return [x / length, y / length, z / length];
}

export const sum = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const difference = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const lengthOf = (vector: Vector): number => Math.sqrt(dot(vector, vector));

/** A vector of what `value` gives for each axis, in the order x, y, z. */
export const byAxis = (value: (axis: number) => number): Vector => [value(0), value(1), value(2)];

export const scaled = (a: Vector, factor: number): Vector => [a[0] * factor, a[1] * factor, a[2] * factor];

/** The point that is a share of the way from one to another. Colours mix like this too. */
export function mix(a: Vector, b: Vector, share: number): Vector {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share];
}

/** The directions of a camera or a light, in model space. */
export interface Axes {
  right: Vector;
  up: Vector;
  toViewer: Vector;
}

/** In degrees. At azimuth 0 the viewer is where the game's is, and a greater one walks round to the right. */
export function axesAt(azimuth: number, elevation: number): Axes {
  const [sinAround, cosAround] = [Math.sin(radians(azimuth)), Math.cos(radians(azimuth))];
  const [sinUp, cosUp] = [Math.sin(radians(elevation)), Math.cos(radians(elevation))];
  return {
    right: [cosAround, 0, sinAround],
    up: [-sinAround * sinUp, cosUp, cosAround * sinUp],
    toViewer: [sinAround * cosUp, sinUp, -cosAround * cosUp],
  };
}

export interface Sphere {
  center: Vector;
  radius: number;
}

export const clamp = (share: number): number => Math.max(0, Math.min(1, share));
