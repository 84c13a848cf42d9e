/** A request that Bedrock would answer with a ValidationException. */
export class Refusal extends Error {}

/** A refusal that comes from the model behind Bedrock. */
export class ModelRefusal extends Refusal {
  constructor(message: string) {
    super(`The model returned the following errors: ${message}`);
  }
}
