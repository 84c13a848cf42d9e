import { useCallback, useState } from 'react';
import useSWRImmutable from 'swr/immutable';
import type { Upload } from '../../client/index.ts';
import { formatPages } from '../../shared/text/ranges.ts';
import { useScope } from '../chat/scope.ts';
import { Loaded } from '../ui/loaded.tsx';

export function PagePicture({ upload: { uploadId, filename }, page }: { upload: Upload; page: number }) {
  const { api } = useScope();
  const request = useSWRImmutable(['picture', uploadId, page], () => api.picture(uploadId, page));
  return (
    <Loaded request={request}>{(blob) => <Picture blob={blob} alt={`${filename}, ${formatPages([page])}`} />}</Loaded>
  );
}

function Picture({ blob, alt }: { blob: Blob; alt: string }) {
  const [isZoomed, setZoomed] = useState(false);
  const showBlob = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(blob);
      image.src = url;
      return () => URL.revokeObjectURL(url);
    },
    [blob],
  );
  return (
    <button type="button" className="picture" title="Zoom" aria-pressed={isZoomed} onClick={() => setZoomed(!isZoomed)}>
      <img ref={showBlob} alt={alt} />
    </button>
  );
}
