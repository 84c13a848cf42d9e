/**
 * The first click of a double click can put another control under the pointer: Stop in the place of Send, or the next
 * file's X. Nobody meant to press that one, so the second click is dropped.
 */
export function ignoreStrayClicks(): void {
  let pressed: Element | null = null;
  const onClick = (event: MouseEvent) => {
    // The keyboard and scripts make clicks that are not counted.
    if (event.detail === 0) return;
    const control = event.target instanceof Element ? event.target.closest('button, a') : null;
    if (event.detail === 1) pressed = control;
    else if (control && control !== pressed) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener('click', onClick, { capture: true });
}
