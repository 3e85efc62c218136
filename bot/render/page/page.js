"use strict";
// Folds each thread to what its slider asks for. Without this script, the whole thread shows.

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function button(className, onClick) {
  const made = Object.assign(document.createElement("button"), { type: "button", className, hidden: true });
  made.addEventListener("click", onClick);
  return made;
}

class Thread {
  constructor(element) {
    this.units = Number(element.dataset.units);
    this.quoted = Number(element.dataset.quoted);
    this.slider = element.querySelector(".slider input");
    this.share = element.querySelector(".share");
    this.opened = new Set();
    this.comments = new Map([...element.querySelectorAll(".comment")].map((node) => [node, this.prepare(node)]));
    // The far left is the summary's own share, so that the slider has no stretch where nothing happens.
    const least = Math.floor((100 * this.quoted) / this.units);
    this.slider.min = least;
    this.slider.value = Math.round(least + (100 - least) / 4);
    this.slider.parentNode.hidden = false;
    this.slider.addEventListener("input", () => {
      this.opened.clear();
      this.fold();
    });
    this.fold();
  }

  prepare(node) {
    const blocks = [...node.querySelectorAll(".block")].map((block) => [block, [...block.children]]);
    const comment = { node, blocks, run: [] };
    const show = (comments) => {
      this.open(comments);
      node.focus({ preventScroll: true });
    };
    node.before((comment.skipped = button("skipped", () => show(comment.run))));
    node.append((comment.rest = button("rest", () => show([comment]))));
    comment.rest.textContent = "Show the whole comment";
    return comment;
  }

  open(comments) {
    for (const comment of comments) this.opened.add(comment);
    this.fold();
  }

  fold() {
    const [percent, least] = [this.slider.valueAsNumber, Number(this.slider.min)];
    const shown = Math.max(this.quoted, Math.floor((percent * this.units) / 100));
    const runs = [];
    let run = null;
    for (const comment of this.comments.values()) {
      const isShown = foldComment(comment, percent === 100 || this.opened.has(comment) ? Infinity : shown);
      if (isShown) run = null;
      else if (run) run.push(comment);
      else runs.push((run = comment.run = [comment]));
      comment.skipped.hidden = run?.[0] !== comment;
    }
    for (const { 0: first, length } of runs) first.skipped.textContent = `Show ${counted(length, "comment")}`;
    const words = `${percent}% · ${shown.toLocaleString("en")} of ${counted(this.units, "sentence")}`;
    this.share.textContent = words;
    this.slider.setAttribute("aria-valuetext", words);
    this.slider.style.setProperty("--filled", `${(100 * (percent - least)) / (100 - least)}%`);
  }
}

// Shows the pieces whose turn has come, and says whether anything of the comment is left.
function foldComment({ node, blocks, rest }, shown) {
  let [any, folded, gap] = [shown === Infinity, false, false];
  for (const [block, pieces] of blocks) {
    for (const piece of pieces) {
      const hide = Number(piece.dataset.turn) > shown;
      piece.toggleAttribute("hidden", hide);
      piece.classList.toggle("after-gap", gap && !hide);
      [any, folded, gap] = [any || !hide, folded || hide, hide];
    }
    block.toggleAttribute("hidden", pieces.every((piece) => piece.hidden));
  }
  node.toggleAttribute("hidden", !any);
  rest.toggleAttribute("hidden", !folded);
  return any;
}

const threads = new Map();
for (const element of document.querySelectorAll(".thread")) {
  if (Number(element.dataset.quoted) < Number(element.dataset.units)) threads.set(element, new Thread(element));
}

// Unfolds the comment that a link points into, and underlines the line that it quotes.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const [node, thread] = [target?.closest(".comment"), threads.get(target?.closest(".thread"))];
  if (node && thread) thread.open([thread.comments.get(node)]);
  for (const piece of document.querySelectorAll(".quoted")) {
    piece.classList.toggle("sought", `#${piece.dataset.line}` === hash);
  }
  return target;
}

document.addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link?.getAttribute("href").startsWith("#")) reveal(link.hash);
  // A click that ends a selection is someone copying the line.
  else if (!link && !target.closest(".why") && getSelection().isCollapsed) {
    target.closest(".line")?.querySelector(".source").click();
  }
});
addEventListener("hashchange", () => {
  const wasFolded = document.getElementById(location.hash.slice(1))?.closest("[hidden]");
  const target = reveal(location.hash);
  if (wasFolded) target.scrollIntoView();
});
reveal(location.hash)?.scrollIntoView();
