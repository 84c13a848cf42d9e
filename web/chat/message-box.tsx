import type { ComponentProps, KeyboardEvent } from 'react';

/** A touch keyboard has no Shift+Enter, and would cover the page if it opened by itself. */
export const hasKeyboard = () => !matchMedia('(pointer: coarse)').matches;

export const MESSAGE_BOX_ID = 'message-box';
export const focusMessageBox = () => document.getElementById(MESSAGE_BOX_ID)?.focus();

/** After opening a conversation, adding a file, sending or stopping, one goes on typing. */
export function goOnTyping(): void {
  if (hasKeyboard()) focusMessageBox();
}

/** A text area in which Enter submits its form and Shift+Enter starts a line. */
export function MessageBox({ onKeyDown, ...textarea }: ComponentProps<'textarea'>) {
  function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    onKeyDown?.(event);
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || !hasKeyboard()) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }
  return <textarea className="message-box" dir="auto" rows={2} {...textarea} onKeyDown={submitOnEnter} />;
}
