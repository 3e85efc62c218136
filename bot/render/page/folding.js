// Folds each thread to what its slider asks for. Without a script, the whole thread shows.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
const turnOf = (element) => Number(element.dataset.turn);

function hide(element, isHidden) {
  if (isHidden && !element.hasAttribute("hidden")) element.setAttribute("hidden", "until-found");
  if (!isHidden) element.removeAttribute("hidden");
}

class Comment {
  constructor(node) {
    this.node = node;
    this.parts = all("[data-turn]", node);
    this.last = this.parts.reduce((last, part) => Math.max(last, turnOf(part)), turnOf(node));
    this.isOpen = false;
    node.before((this.skipped = make("button", { type: "button", className: "skipped", hidden: true })));
    node.append((this.rest = make("button", { type: "button", className: "rest", hidden: true })));
  }

  // Shows the parts whose turn has come, and the one that is `held`.
  fold(shown, held) {
    const isDue = (part) => this.isOpen || turnOf(part) <= shown || part.contains(held);
    let [gap, isCut] = [false, false];
    hide(this.node, !isDue(this.node));
    for (const part of this.parts) {
      const due = isDue(part);
      // Only the outermost is hidden, so that the browser's find reads across the sentences in it.
      hide(part, !due && isDue(part.parentNode.closest("[data-turn]")));
      isCut ||= !due;
      if (!part.matches(".piece")) continue;
      part.classList.toggle("after-gap", gap && due);
      gap = !due;
    }
    this.rest.hidden = !(isCut || (this.isOpen && this.last > shown));
    this.rest.textContent = this.isOpen ? "Fold this comment" : "Show the whole comment";
  }
}

class Thread {
  constructor(node) {
    this.node = node;
    this.units = Number(node.dataset.units);
    this.quoted = Number(node.dataset.quoted);
    this.slider = node.querySelector(".slider input");
    this.comments = new Map(all(".comment", node).map((one) => [one, new Comment(one)]));
    // What the reader is looking at, which the slider does not fold.
    this.held = null;
    // The far left is the summary's own share, so that the slider has no stretch where nothing happens.
    this.least = Math.floor((100 * this.quoted) / this.units);
    this.slider.min = this.least;
    this.slider.value = Math.round(this.least + (100 - this.least) / 4);
    this.slider.parentNode.hidden = false;
  }

  fold() {
    const percent = this.slider.valueAsNumber;
    const shown = Math.max(this.quoted, Math.floor((percent * this.units) / 100));
    // Neighbours that the slider leaves out share one button, which shows them or folds them again.
    const runs = [];
    let before = null;
    for (const comment of this.comments.values()) {
      comment.fold(shown, this.held);
      const isLeftOut = turnOf(comment.node) > shown && (comment.isOpen || !comment.node.contains(this.held));
      const joins = before?.isOpen === comment.isOpen && before.node.nextElementSibling === comment.skipped;
      if (isLeftOut && joins) runs.at(-1).push(comment);
      else if (isLeftOut) runs.push((comment.run = [comment]));
      comment.skipped.hidden = !isLeftOut || joins;
      before = isLeftOut ? comment : null;
    }
    for (const run of runs) {
      const [{ 0: first, length }, fresh] = [run, run.filter((one) => one.node.matches(".new")).length];
      first.skipped.textContent = `${first.isOpen ? "Fold" : "Show"} ${counted(length, "comment")}${fresh ? `, ${fresh} new` : ""}`;
      first.skipped.hidden = first.isOpen && length === 1;
    }
    const words = ` · ${shown.toLocaleString("en")} of ${counted(this.units, "sentence")}`;
    this.node.querySelector(".share").replaceChildren(`${percent}%`, make("span", { className: "wide", textContent: words }));
    this.slider.setAttribute("aria-valuetext", `${percent}%${words}`);
    this.slider.style.setProperty("--filled", `${(100 * (percent - this.least)) / (100 - this.least)}%`);
  }
}

const threads = new Map(
  all(".thread")
    .filter(({ dataset }) => Number(dataset.quoted) < Number(dataset.units))
    .map((node) => [node, new Thread(node)]),
);
const threadOf = (element) => threads.get(element?.closest(".thread"));

// Opens or closes the comments that hold these elements of one thread.
function setOpen(elements, isOpen) {
  const thread = threadOf(elements[0]);
  if (!thread) return;
  for (const comment of elements.map((one) => thread.comments.get(one.closest(".comment")))) {
    if (comment) comment.isOpen = isOpen;
    if (comment?.node.contains(thread.held)) thread.held = null;
  }
  thread.fold();
}
