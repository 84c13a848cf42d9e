import type { Outline, Upload } from '../../client/index.ts';
import { isSheet } from '../../shared/documents/types.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import { useFileScope } from '../chat/scope.ts';
import { counted } from '../format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { useOutline } from './use-file.ts';

/** A file's abstract, its sections or sheets, and its digest. */
export function FileSummary({ upload }: { upload: Upload }) {
  const { digest, enriched } = upload;
  const request = useOutline(upload);
  return (
    <>
      {digest && (digest.abstract || !enriched) && (
        <section>
          <h3>Abstract</h3>
          <p dir="auto">{digest.abstract ?? 'Still being written…'}</p>
        </section>
      )}
      {digest && (
        <details>
          <summary>The digest as the model gets it ({counted(digest.tokens, 'token')})</summary>
          <pre>{digest.text}</pre>
        </details>
      )}
      <Loaded request={request}>{(outline) => <OutlineLists upload={upload} {...outline} />}</Loaded>
    </>
  );
}

function OutlineLists({ upload: { format, unit, uploadId }, sections, sheets }: Outline & { upload: Upload }) {
  // A workbook's sections are its sheets, which need not be listed twice.
  const others = sections.filter(({ title }) => !isSheet(format) || !sheets.some(({ name }) => title.includes(name)));
  if (others.length + sheets.length === 0) return <p className="muted">No headings were found in this file.</p>;
  return (
    <>
      <Entries
        heading="Sheets"
        uploadId={uploadId}
        entries={sheets.map(({ name, page, rows }) => ({ title: name, page, level: 1, note: counted(rows, 'row') }))}
      />
      <Entries
        heading="Outline"
        uploadId={uploadId}
        entries={others.map((section) => ({ ...section, note: formatPages([section.page], unit) }))}
      />
    </>
  );
}

interface EntriesProps {
  heading: string;
  uploadId: string;
  entries: { title: string; page: number; level: number; note: string }[];
}

function Entries({ heading, uploadId, entries }: EntriesProps) {
  const { show } = useFileScope();
  if (entries.length === 0) return null;
  return (
    <section>
      <h3>{heading}</h3>
      <ol className="outline" aria-label={heading}>
        {entries.map(({ title, page, level, note }, index) => (
          <li key={index} style={{ paddingInlineStart: `${level - 1}rem` }}>
            <button type="button" onClick={() => show({ kind: 'page', uploadId, page, claim: title })}>
              <bdi>{title}</bdi> <small>{note}</small>
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
