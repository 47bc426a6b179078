// Four floats as a point or a colour.

export function x(vector: v128): f32 {
  return f32x4.extract_lane(vector, 0);
}

export function y(vector: v128): f32 {
  return f32x4.extract_lane(vector, 1);
}

export function z(vector: v128): f32 {
  return f32x4.extract_lane(vector, 2);
}

export function w(vector: v128): f32 {
  return f32x4.extract_lane(vector, 3);
}

export function plusTimes(sum: v128, vector: v128, factor: f32): v128 {
  return f32x4.add(sum, f32x4.mul(vector, f32x4.splat(factor)));
}

export function times(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

/** Each lane kept from 0 to 1. */
export function saturated(lanes: v128): v128 {
  return f32x4.pmin(f32x4.splat(1), f32x4.pmax(f32x4.splat(0), lanes));
}

/** The floor of each lane, kept from 0 to `last`. Adding 2²³ leaves a whole number in the low bits. */
export function wholeWithin(lanes: v128, last: v128): v128 {
  const inside = f32x4.pmin(f32x4.convert_i32x4_s(last), f32x4.pmax(f32x4.splat(0), f32x4.floor(lanes)));
  return v128.and(f32x4.add(inside, f32x4.splat(8388608)), i32x4.splat(0xffff));
}
