// A call of one of the application's own tools. Its input is a model's and its output a tool's, so both stay plain text.
import { type DynamicToolUIPart, getToolName, type ToolUIPart } from 'ai';
import { Ban, CircleAlert, ShieldQuestion, Wrench } from 'lucide-react';
import { useId } from 'react';
import { Spinner } from '../ui/loaded.tsx';
import { useScope } from './scope.ts';

type ToolPart = ToolUIPart | DynamicToolUIPart;

interface Props {
  part: ToolPart;
  /** Its reply has not ended. */
  isRunning: boolean;
  /** Its reply is the last one. Any later message has declined what that reply asked for. */
  canAnswer: boolean;
}

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, undefined, 2));

function summaryOf({ part, isRunning, canAnswer }: Props, name: string) {
  if (part.state === 'output-available') return [Wrench, `Used ${name}`] as const;
  if (part.state === 'output-error') return [CircleAlert, `${name} failed`] as const;
  if (part.approval && !part.approval.approved) return [Ban, `Declined ${name}`] as const;
  if (isRunning) return [Spinner, `Using ${name}…`] as const;
  if (part.state === 'approval-responded' && canAnswer) return [Wrench, `Allowed ${name}`] as const;
  return [CircleAlert, `${name} did not finish`] as const;
}

export function ToolStep(props: Props) {
  const { part, isRunning, canAnswer } = props;
  const name = getToolName(part);
  if (part.state === 'approval-requested' && (canAnswer || isRunning)) {
    return <Approval id={part.approval.id} name={name} input={part.input} canAnswer={canAnswer} />;
  }
  const [Icon, summary] = summaryOf(props, name);
  const result = part.state === 'output-error' ? part.errorText : part.output;
  return (
    <details className="tool-step">
      <summary className="step">
        <Icon /> <span className="truncated">{summary}</span>
      </summary>
      <Fields input={part.input} />
      {result !== undefined && <pre>{asText(result)}</pre>}
    </details>
  );
}

/** All of the input and never a part of it, since this is what the user approves. */
function Fields({ input = {} }: { input: unknown }) {
  const isObject = typeof input === 'object' && input !== null;
  const fields = Object.entries(isObject ? input : { input });
  if (fields.length === 0) return null;
  return (
    <dl className="fields">
      {fields.map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd dir="auto">{asText(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

function Approval({ id, name, input, canAnswer }: { id: string; name: string; input: unknown; canAnswer: boolean }) {
  const { turns } = useScope().session;
  const heading = useId();
  const answer = (approved: boolean) => ({ disabled: !canAnswer, onClick: () => turns.answerApproval(id, approved) });
  return (
    <fieldset className="approval" aria-labelledby={heading}>
      <p id={heading}>
        <ShieldQuestion />
        <span>
          Allow the model to use <strong>{name}</strong>?
        </span>
      </p>
      <Fields input={input} />
      <div className="buttons">
        <button type="button" className="button" {...answer(false)}>
          Decline
        </button>
        <button type="button" className="button primary" {...answer(true)}>
          Allow
        </button>
      </div>
    </fieldset>
  );
}
