import useSWRImmutable from 'swr/immutable';
import type { Conversation, Upload } from '../../client/index.ts';
import { textIn } from '../../shared/text/markup.ts';
import { Markdown } from '../chat/markdown.tsx';
import { useScope } from '../chat/scope.ts';
import { Loaded } from '../ui/loaded.tsx';

async function loadText(api: Conversation, uploadId: string, page: number): Promise<string> {
  const { status, content } = await api.read({
    upload_id: uploadId,
    page_range: { start: page, end: page },
    as: 'text',
  });
  const text = content[0]?.text ?? '';
  if (status === 'error') throw new Error(text);
  return textIn(text);
}

export function PageText({ upload, page, isPlain }: { upload: Upload; page: number; isPlain: boolean }) {
  const { uploadId, pagesAwaitingOcr } = upload;
  const { api } = useScope();
  // OCR can give the page its text while it is open.
  const request = useSWRImmutable(['text', uploadId, page, pagesAwaitingOcr], () => loadText(api, uploadId, page));
  return (
    <Loaded request={request}>
      {(text) => (
        <div className={`sheet ${isPlain ? 'plain' : ''}`} dir="auto">
          {!text.trim() && <p className="muted">There is no text here.</p>}
          {isPlain ? text : <Markdown text={text} />}
        </div>
      )}
    </Loaded>
  );
}
