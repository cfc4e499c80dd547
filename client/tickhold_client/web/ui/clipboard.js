/**
 * Copies a field's text, and says in `status` how that went.
 * @param {HTMLInputElement} input
 * @param {HTMLElement} status
 */
export function copy(input, status) {
  input.select();
  // Unlike `navigator.clipboard`, this is there on pages without TLS.
  const copied = document.execCommand("copy");
  status.textContent = copied ? "Copied." : "The link is selected: copy it from there.";
}
