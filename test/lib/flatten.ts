/** A template's value with its joins carried out, and each reference as `<its logical id>`. */
export function flatten(value: any): string {
  if (typeof value === 'string') return value;
  if (value['Fn::Join']) return value['Fn::Join'][1].map(flatten).join(value['Fn::Join'][0]);
  return `<${value.Ref ?? Object.values<any>(value)[0][0]}>`;
}
