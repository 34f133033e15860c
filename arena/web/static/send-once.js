// Keeps a double click or a second Enter from sending a form twice, which would skip two dates of
// the calendar, or tell an applicant that their bot has been entered already.

const SEND_AGAIN_AFTER = 5000; // in case the answer never comes
let sentAt = -Infinity;

document.addEventListener("submit", (event) => {
  if (performance.now() - sentAt < SEND_AGAIN_AFTER) event.preventDefault();
  else sentAt = performance.now();
});

// If the answer is quick, the second click lands on whichever button the next page has there.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// The Back button can bring this page back as it was left.
addEventListener("pageshow", () => { sentAt = -Infinity; });
