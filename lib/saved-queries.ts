import { type ILogGroup, QueryDefinition, QueryString, type QueryStringProps } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';

const costsBy = (fields: string): QueryStringProps => ({
  filterStatements: ['ispresent(TurnCostUsd)'],
  statsStatements: [
    `sum(TurnCostUsd) as usd, sum(TurnResendCostUsd) - sum(TurnCostUsd) as savedUsd, count(*) as turns by ${fields}`,
  ],
  sort: 'usd desc',
  limit: 50,
});

const QUERIES: Record<string, QueryStringProps> = {
  'Costliest conversations': costsBy('user, conversation'),
  'Costliest users': costsBy('user'),
  'Costliest turns': {
    fields: ['@timestamp', 'TurnCostUsd', 'TurnResendCostUsd', 'user', 'conversation', 'turn'],
    filterStatements: ['ispresent(TurnCostUsd)'],
    sort: 'TurnCostUsd desc',
    limit: 50,
  },
  'Errors by kind': {
    filterStatements: ['level = "ERROR"'],
    statsStatements: ['count(*) as times, latest(stack) as lastStack by event, error'],
    sort: 'times desc',
  },
};

/** Logs Insights lists them in a folder that is named after the deployment. */
export function saveQueries(scope: Construct, deployment: string, logGroups: ILogGroup[]): void {
  for (const [name, query] of Object.entries(QUERIES)) {
    const queryDefinitionName = `${deployment}/${name}`;
    new QueryDefinition(scope, name, { queryDefinitionName, queryString: new QueryString(query), logGroups });
  }
}
