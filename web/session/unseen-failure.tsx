import { CircleAlert } from 'lucide-react';
import { useEffect } from 'react';
import { conversationLink, libraryLink, NEW_CONVERSATION } from '../route.ts';
import { changeDraft, isNewConversation, useDraft, useDrafts } from './drafts.ts';

const WORDING = {
  message: 'A message was not sent.',
  file: 'A file was not uploaded.',
  libraryFile: 'A file was not added to its library.',
};

/** Tells of a message or a file that failed somewhere else than in the open view, until the user has looked. */
export function UnseenFailure({ openId = '' }: { openId?: string }) {
  const isInView = useDraft(openId, ({ unseenFailure }) => Boolean(unseenFailure));
  const id = useDrafts(({ byId }) => Object.keys(byId).find((each) => each !== openId && byId[each]?.unseenFailure));
  const failure = useDraft(id ?? '', ({ unseenFailure }) => unseenFailure);
  useEffect(() => {
    if (isInView) changeDraft(openId, { unseenFailure: undefined });
  }, [isInView, openId]);

  if (!id || !failure) return null;
  const conversation = isNewConversation(id) ? NEW_CONVERSATION : conversationLink(id);
  return (
    <div className="problem toast" role="alert">
      <CircleAlert />
      <p>{WORDING[failure]}</p>
      <a className="button" href={failure === 'libraryFile' ? libraryLink(id) : conversation}>
        Go back to it
      </a>
    </div>
  );
}
