import { FileText } from 'lucide-react';
import { placeOf } from '../../shared/text/citations.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import type { Part } from './message.ts';
import { useScope } from './scope.ts';

/** "p. 7" does not say of which file, so where there are several, a reply lists the pages that it cites by file. */
export function Sources({ parts }: { parts: Part[] }) {
  const { uploads } = useScope();
  const places = parts.flatMap((part) => (part.type === 'source-document' && placeOf(`upload:${part.sourceId}`)) || []);
  const cited = [...uploads.values()].flatMap((upload) => {
    const pages = places.filter(({ uploadId }) => uploadId === upload.uploadId).map(({ page }) => page);
    return pages.length > 0 ? { upload, pages } : [];
  });
  const isObvious = uploads.size < 2 && !cited[0]?.upload.libraryId;
  if (isObvious || cited.length === 0) return null;
  return (
    <ul className="sources" aria-label="Sources">
      {cited.map(({ upload: { uploadId, filename, unit }, pages }) => (
        <li key={uploadId}>
          <FileText />
          <bdi className="truncated">{filename}</bdi>
          <span className="truncated">{formatPages(pages, unit)}</span>
        </li>
      ))}
    </ul>
  );
}
