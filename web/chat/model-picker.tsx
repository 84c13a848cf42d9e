import useSWRImmutable from 'swr/immutable';
import { client } from '../api/client.ts';
import { changeDraft, useDraft } from '../session/drafts.ts';

/** Shown where the application has several models. The pick goes with the next request, and then stays in force. */
export function ModelPicker({ id, current }: { id: string; current?: string }) {
  const { data: models = [] } = useSWRImmutable('models', client.listModels);
  const picked = useDraft(id, ({ model }) => model) ?? current;
  if (models.length < 2) return null;
  return (
    <select
      className="model-picker"
      aria-label="Model"
      value={(models.find((model) => model.id === picked) ?? models[0])?.id}
      onChange={({ target }) => changeDraft(id, { model: target.value })}
    >
      {models.map((model) => (
        <option key={model.id} value={model.id}>
          {model.name}
        </option>
      ))}
    </select>
  );
}
