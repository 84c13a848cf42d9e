import { NodeHttpHandler } from '@smithy/node-http-handler';

/**
 * `fail` refuses one call. `crash` applies it, and then nothing is heard from storage again, as if the process had died.
 * `repeat` applies it twice, as the SDK does when an answer is lost.
 */
export const FAULTS = ['fail', 'crash', 'repeat'] as const;

/** Sits between the Lambdas and storage. Pass `options` to `startProduct`. */
export function storageFaults() {
  let plan: any;
  const calls = [];

  class Handler extends NodeHttpHandler {
    override async handle(request, options) {
      const send = () => super.handle(request, options);
      const call = {
        name: request.headers['x-amz-target']?.split('.')[1] ?? request.method,
        path: request.path,
        started: performance.now(),
        ended: Infinity,
      };
      const index = calls.push(call) - 1;
      try {
        if (plan?.dead) throw new Error('The process is dead.');
        await plan?.before?.(call);
        if (plan?.matches?.(call)) throw new Error('Storage is down.');
        if (index !== plan?.at) return await send();
        plan.struck = true;
        if (plan.fault === 'fail') throw new Error('Storage is down.');
        plan.dead = plan.fault === 'crash';
        const dies = plan.dead;
        (await send()).response.body.resume();
        if (dies) throw new Error('The process is dead.');
        return await send();
      } finally {
        call.ended = performance.now();
      }
    }
  }

  function rewire(wiring) {
    const faulty = (config) => ({ ...config, maxAttempts: 1, requestHandler: new Handler() });
    const { dynamo, s3, bedrock } = wiring.clients;
    return { ...wiring, clients: { dynamo: faulty(dynamo), s3: faulty(s3), bedrock } };
  }

  function arm(next) {
    calls.length = 0;
    plan = next;
  }

  return {
    options: { rewire },
    calls,
    arm,
    /** Ends the fault, and says whether it struck. */
    heal() {
      const struck = plan?.struck;
      plan = undefined;
      return struck;
    },
  };
}
