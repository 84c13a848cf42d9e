// What the prompt says of a conversation's libraries. Only ids are stored, so no name outlasts its file or the right to it.
import type { Checkpoint, ListedLibrary } from '../conversation/checkpoint.ts';
import { liveUploads, type ReadyUpload, readyIn } from '../store/uploads.ts';
import { textLoad } from '../text/room.ts';
import type { PromptInputs } from './types.ts';
import * as say from './wording.ts';

/** For the files of all the libraries together. Excerpts and searches reach the others just as well. */
const LISTED_TOKENS = 800;

/** Lists the newest files that fit. It is done only when the cache is cold, so a new file empties nobody's. */
export function withNewCatalogue(
  checkpoint: Checkpoint,
  { libraries = [], uploads, profile }: PromptInputs,
): Checkpoint {
  if (libraries.length === 0 && !checkpoint.catalogue) return checkpoint;
  const ready = liveUploads(uploads).filter((upload) => upload.status === 'ready');
  const catalogue = libraries.map(({ id }): ListedLibrary => {
    const files = ready.filter(({ libraryId }) => libraryId === id);
    let room = LISTED_TOKENS / libraries.length;
    function fits(file: ReadyUpload): boolean {
      room -= textLoad(say.libraryFile(file), profile).tokens + 1;
      return room >= 0;
    }
    const listed = files.toReversed().filter(fits).reverse();
    return { id, files: files.length, listed: listed.map(({ uploadId }) => uploadId) };
  });
  return { ...checkpoint, catalogue };
}

export function catalogueText({ catalogue = [] }: Checkpoint, inputs: PromptInputs): string | undefined {
  const { libraries = [], uploads, settings } = inputs;
  const elements = catalogue.flatMap(({ id, files, listed }) => {
    const library = libraries.find((each) => each.id === id);
    const shown = listed.flatMap((uploadId) => readyIn(uploads, uploadId) ?? []);
    return library ? say.library(library.name, shown, files - listed.length) : [];
  });
  return elements.length > 0 ? [say.onLibraries(settings.DOCUMENT_READ_ENABLED), ...elements].join('\n') : undefined;
}
