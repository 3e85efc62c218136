// Answers the reader's slides, clicks and finds, and their Back and Reload.

const DOUBLE_CLICK = 400;

for (const thread of threads.values()) {
  thread.slider.addEventListener("input", () => {
    // Until the bar sticks, it is itself what the reader looks at, and nothing above it changes.
    const bar = thread.node.firstElementChild;
    const isStuck = box(thread.node).top < -1;
    const place = ((thread.held && keptPlace(thread.held)) ?? (isStuck && currentPlace(thread.node))) || placeOf(bar);
    hold(thread, place.element === bar ? null : place.element);
    goTo(place);
  });
  for (const comment of thread.comments.values()) {
    comment.skipped.addEventListener("click", () => toggle(comment.run, comment.skipped));
    comment.rest.addEventListener("click", () => toggle([comment], comment.rest));
  }
}

// What opens starts where its button was, unless some of the comment is being read. What closes leaves a button there.
function toggle(comments, button) {
  const [{ node, isOpen: wasOpen, skipped, rest }] = comments;
  const top = Math.max(box(button).top, barOver(node) + 8);
  const [reading, folded] = [placeOf(partsOf(node).find(isOnScreen)), partsOf(node).filter(isFolded)];
  setOpen(comments.map((one) => one.node), !wasOpen);
  if (wasOpen) {
    const left = isFolded(node) ? all(".skipped:not([hidden])", node.parentNode).findLast((one) => isBefore(one, node)) : rest;
    goTo({ element: left, top });
    left.focus({ preventScroll: true });
    return;
  }
  if (button === skipped) goTo({ element: skipped.hidden ? node : skipped, top });
  else if (reading) goTo(reading);
  if (folded.length && !folded.some(isOnScreen) && box(folded[0]).top < top) goTo({ element: folded[0], top });
  node.focus({ preventScroll: true });
}

const isBefore = (one, other) => one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;

// Unfolds the comment that a link points into, and underlines the line that it quotes.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target) setOpen([target], true);
  underline(hash);
  return target;
}

function underline(hash) {
  for (const piece of all(".quoted")) piece.classList.toggle("sought", `#${piece.dataset.line}` === hash);
}

document.addEventListener("beforematch", ({ target }) => setOpen([target], true));
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".news input")) return;
  const place = placeOf(target);
  showNews(target.value);
  for (const thread of threads.values()) thread.fold();
  goTo(place);
});

let jump = 0;
document.addEventListener("mousedown", () => clearTimeout(jump));
document.addEventListener("click", ({ target, detail }) => {
  const [link, line] = [target.closest("a"), target.closest(".line")];
  if (link?.getAttribute("href").startsWith("#")) {
    remember();
    if (link.matches(".to-news")) setOpen(all(".thread .new", link.closest(".report")), true);
    reveal(link.hash);
  } else if (line && !link && !target.closest(".why") && detail < 2) {
    // A second click, or one that ends a selection, is someone copying from the line.
    jump = setTimeout(() => getSelection().isCollapsed && line.querySelector(".source").click(), DOUBLE_CLICK);
  }
});

// Each entry of the history has a name, and `visit.places` has where the reader left it. A browser would return to the
// same offset, which is another place once the slider has moved.
const STORED = `bugbrief ${location.pathname}`;
const visit = { places: {} };
let [entry, resting] = [null, 0];

// A sandboxed frame has neither history nor storage, and the page works without them.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

function enter() {
  entry = history.state?.entry ?? String(Math.random());
  attempt(() => history.replaceState({ entry }, ""));
  const place = read(visit.places[entry]);
  if (!place) return reveal(location.hash)?.scrollIntoView();
  if (isFolded(place.element)) hold(threadOf(place.element), place.element);
  underline(location.hash);
  goTo(place);
}

function remember() {
  visit.places[entry] = written(currentPlace());
}

addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(remember, 200);
});
addEventListener("popstate", () => {
  // A link to where one already is leads to its target all the same. At a new entry, the page may have scrolled by now.
  if (history.state?.entry === entry) delete visit.places[entry];
  else if (history.state) remember();
  enter();
});
addEventListener("pagehide", () => {
  remember();
  visit.since = since;
  visit.explained = all(".explain").map((one) => one.checked);
  visit.threads = [...threads.values()].map(({ slider, comments, held }) => ({
    percent: slider.value,
    open: [...comments.values()].filter((one) => one.isOpen).map((one) => one.node.id),
    held: written(placeOf(held)),
  }));
  attempt(() => sessionStorage.setItem(STORED, JSON.stringify(visit)));
});

const earlier = attempt(() => JSON.parse(sessionStorage.getItem(STORED)));
if (earlier?.places[history.state?.entry] !== undefined) Object.assign(visit, earlier);
showNews(visit.since ?? document.querySelector("main").dataset.since ?? "");
for (const [at, thread] of [...threads.values()].entries()) {
  const { percent = thread.slider.value, open = [], held } = visit.threads?.[at] ?? {};
  thread.slider.value = percent;
  for (const comment of thread.comments.values()) comment.isOpen = open.includes(comment.node.id);
  hold(thread, read(held)?.element ?? null);
}
for (const [at, one] of all(".explain").entries()) one.checked = visit.explained?.[at] ?? one.checked;
attempt(() => (history.scrollRestoration = "manual"));
enter();
