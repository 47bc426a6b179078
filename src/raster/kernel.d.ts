/** The compiled kernel, in base 64. scripts/kernel.ts makes it. */
declare const kernel: string;
export default kernel;
