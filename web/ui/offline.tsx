import useSWR from 'swr';
import { loadInfo } from '../api/local.ts';
import { setup } from '../sign-in/setup.ts';

const useIsOffline = () => useSWR(setup.isLocal && 'info', loadInfo).data?.model === 'offline';

export function ModelNotice() {
  return (
    <p className="model-notice">
      {useIsOffline() && (
        <>
          <strong>Offline model:</strong> it quotes passages, and is not a language model. For real answers, start with{' '}
          <code>--model ollama</code>, <code>openai</code>, <code>anthropic</code> or <code>bedrock</code>.
        </>
      )}
    </p>
  );
}

export function CostNotice() {
  return (
    useIsOffline() && (
      <small>The offline model spends nothing. Costs are at Bedrock's prices for the same prompts.</small>
    )
  );
}
