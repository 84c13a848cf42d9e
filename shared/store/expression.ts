import { marshall } from '@aws-sdk/util-dynamodb';

export const attributesOf = (item: object) => marshall({ ...item }, { removeUndefinedValues: true });

/** A DynamoDB condition, with `#name` for an attribute and `:name` for one of `values`. */
export interface Condition {
  when: string;
  values?: Record<string, unknown>;
}

/** Brackets go only where they are needed, since each level makes a condition four times as slow to read in dynalite. */
export const allOf = (conditions: readonly Condition[]): Condition => ({
  when: conditions.map(({ when }) => (when.includes(' OR ') ? `(${when})` : when)).join(' AND '),
  values: Object.assign({}, ...conditions.map(({ values }) => values)),
});

/** An expired item lingers for days, and conditions see it although reads do not. */
export const expiredBy = (now: number): Condition => ({
  when: '#expiresAt <= :seconds',
  values: { seconds: now / 1000 },
});

export interface Change {
  /** `undefined` removes the attribute. */
  set?: Record<string, unknown>;
  setIfAbsent?: Record<string, unknown>;
  add?: Record<string, number | Set<string>>;
  subtract?: Record<string, Set<string>>;
}

/** The names and values that some expressions mention. DynamoDB refuses unused ones, and empty maps. */
export function placeholdersOf(expressions: readonly (string | undefined)[], values: Record<string, unknown> = {}) {
  const mapOf = <T>(pattern: RegExp, valueFor: (name: string) => T) => {
    const found = expressions.join(' ').match(pattern);
    return found
      ? Object.fromEntries(found.map((placeholder) => [placeholder, valueFor(placeholder.slice(1))]))
      : undefined;
  };
  const used = mapOf(/:\w+/g, (name) => values[name]);
  return {
    ExpressionAttributeNames: mapOf(/#\w+/g, (name) => name),
    ExpressionAttributeValues: used && attributesOf(used),
  };
}

export function updateOf({ set = {}, setIfAbsent = {}, add = {}, subtract = {} }: Change, condition?: Condition) {
  const present = Object.keys(set).filter((name) => set[name] !== undefined);
  const clauses = {
    SET: [
      ...present.map((name) => `#${name} = :new_${name}`),
      ...Object.keys(setIfAbsent)
        .filter((name) => !(name in set))
        .map((name) => `#${name} = if_not_exists(#${name}, :new_${name})`),
    ],
    REMOVE: Object.keys(set).flatMap((name) => (set[name] === undefined ? `#${name}` : [])),
    ADD: Object.keys(add).map((name) => `#${name} :new_${name}`),
    DELETE: Object.keys(subtract).map((name) => `#${name} :new_${name}`),
  };
  const UpdateExpression = Object.entries(clauses)
    .flatMap(([action, parts]) => (parts.length ? `${action} ${parts.join(', ')}` : []))
    .join(' ');
  const changed = Object.entries({ ...setIfAbsent, ...set, ...add, ...subtract });
  const values = {
    ...condition?.values,
    ...Object.fromEntries(changed.map(([name, value]) => [`new_${name}`, value])),
  };
  return {
    UpdateExpression,
    ConditionExpression: condition?.when,
    ...placeholdersOf([UpdateExpression, condition?.when], values),
  };
}
