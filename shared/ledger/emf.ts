import type { LineWriter } from '../log.ts';
import {
  DEPLOYMENT_DIMENSION,
  type Dimension,
  type DimensionValue,
  METRICS,
  type MetricName,
  NAMESPACE,
} from './catalogue.ts';

// Importing the library probes EC2's metadata address unless this is set, so the import must come second.
process.env.AWS_EMF_ENVIRONMENT = 'Lambda';
const { LocalSink, MetricsLogger } = await import('./emf-library.ts');

/** One EMF line. Its metrics are all split by the same dimension, or by none. */
export interface Measurement {
  values: Partial<Record<MetricName, number>>;
  by?: { [Name in Dimension]?: DimensionValue<Name> };
}

/** Ids, which can be searched in Logs Insights and cost nothing as metrics. */
export type Properties = Record<string, string | number>;

export interface Metrics {
  emit(measurements: readonly Measurement[], properties?: Properties): Promise<void>;
}

export function createMetrics(deployment: string, write: LineWriter): Metrics {
  const sink = Object.assign(new LocalSink(), { console: { log: write } });
  const environment = {
    probe: async () => true,
    getName: () => deployment,
    getType: () => '',
    getLogGroupName: () => '',
    configureContext: () => {},
    getSink: () => sink,
  };
  const base = { [DEPLOYMENT_DIMENSION]: deployment };
  return {
    async emit(measurements, properties = {}) {
      for (const { values, by } of measurements) {
        const logger = new MetricsLogger(async () => environment).setNamespace(NAMESPACE);
        logger.setDimensions(by ? [base, { ...base, ...by }] : [base]);
        for (const [name, value] of Object.entries(properties)) logger.setProperty(name, value);
        for (const [name, value] of Object.entries(values)) {
          logger.putMetric(name, value, METRICS[name as MetricName].unit);
        }
        await logger.flush();
      }
    },
  };
}
