import type { Upload } from '../../client/index.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import { useScope } from '../chat/scope.ts';
import { counted } from '../format.ts';

export function DigestView({ upload: { uploadId, digest, enriched, unit } }: { upload: Upload }) {
  const { show } = useScope();
  if (!digest) return <p className="muted">This file has no digest.</p>;
  const hasOutline = digest.sections.length > 0;
  return (
    <>
      {(digest.abstract || !enriched) && (
        <section>
          <h3>Abstract</h3>
          <p dir="auto">{digest.abstract ?? 'Still being written…'}</p>
        </section>
      )}
      {hasOutline && (
        <section>
          <h3>Outline</h3>
          <ol className="outline">
            {digest.sections.map(({ title, page, level }, index) => (
              <li key={index} style={{ paddingInlineStart: `${level - 1}rem` }}>
                <button type="button" onClick={() => show({ kind: 'page', uploadId, page })}>
                  <bdi>{title}</bdi> <small>{formatPages([page], unit)}</small>
                </button>
              </li>
            ))}
          </ol>
        </section>
      )}
      <details open={!hasOutline}>
        <summary>The digest as the model gets it ({counted(digest.tokens, 'token')})</summary>
        <pre>{digest.text}</pre>
      </details>
    </>
  );
}
