// The host's own, so that the kernel turns a point exactly as `model/pose.ts` does.
export declare function sin(radians: f64): f64;
export declare function cos(radians: f64): f64;
