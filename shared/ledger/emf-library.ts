// Only emf.ts imports this, on demand. The package is CommonJS, whose named exports a split bundle would otherwise lose.
export { LocalSink, MetricsLogger } from 'aws-embedded-metrics';
