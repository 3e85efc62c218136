// Finds what the reader is looking at, and puts it back there once the page has changed around it.

const ROWS = ".contents li, .report > header, .summary > header, .line, .comment, .event";
// A sentence that starts under the bar may wrap anew, and with less than this showing it could vanish there.
const SLIVER = 72;

const box = (element) => element.getBoundingClientRect();
const isFolded = (element) => Boolean(element.closest("[hidden]"));
const partsOf = (row) => (row.matches(".comment") ? all(":scope > header, .piece", row) : [row]);

// How far down the screen the sticky bar reaches above this element, once it sticks.
const barOver = (element) => element.closest(".thread")?.firstElementChild.offsetHeight ?? 0;
const isOnScreen = (one) =>
  !isFolded(one) && box(one).top < innerHeight && (box(one).top > barOver(one) - 4 || box(one).bottom > barOver(one) + SLIVER);
const placeOf = (element) => (element ? { element, top: box(element).top } : null);

// The place that was last kept. It stays the reader's until they scroll, so that a slider can go there and back.
let kept = null;

function keptPlace(within) {
  const isStill = kept && Math.abs(kept.scrolled - scrollY) < 1 && within.contains(kept.element);
  return isStill && !isFolded(kept.element) && Math.abs(box(kept.element).top - kept.top) < 2 ? kept : null;
}

// That to which a link has led, or else the first that can be read below the top of the screen.
function currentPlace(within = document) {
  const target = within.querySelector(".piece:target, .comment:target > header");
  if (target && isOnScreen(target) && box(target).top > 0 && box(target).top < innerHeight / 2) return placeOf(target);
  let last = null;
  for (const row of within.querySelectorAll(ROWS)) {
    if (isFolded(row)) continue;
    if (box(row).top >= innerHeight) break;
    last = row;
    const part = box(row).bottom > 0 && partsOf(row).find(isOnScreen);
    if (part) return placeOf(part);
  }
  return placeOf(last && partsOf(last).findLast((part) => !isFolded(part)));
}

function goTo({ element, top }) {
  const scrolled = scrollY + box(element).top - top;
  // Near its end, a page that has shrunk could not be scrolled that far.
  document.body.style.minHeight = `${Math.ceil(scrolled + innerHeight)}px`;
  scrollTo(scrollX, scrolled);
  kept = { element, top, scrolled: scrollY };
}

// Keeps the element unfolded for as long as it is the reader's place.
function hold(thread, element) {
  thread.held = element;
  thread.fold();
}

// A place as plain data, which outlives the page.
function written(place) {
  const row = place?.element.closest(ROWS);
  return row ? { row: row.id, part: partsOf(row).indexOf(place.element), top: place.top } : null;
}

function read(record) {
  const row = document.getElementById(record?.row);
  const element = row && partsOf(row)[record.part];
  return element ? { element, top: record.top } : null;
}
