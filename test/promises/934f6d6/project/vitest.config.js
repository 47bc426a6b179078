export default { test: { include: ['matcher.spec.ts'] } };
