"use strict";
// Filters and sorts the rows, and opens a row's page over them. Without this script, all the rows show.

const [filter, order, count, dialog] = ["#filter", "#order", "#count", "dialog"].map((it) => document.querySelector(it));
const groups = [...document.querySelectorAll(".group")].map((node) => ({
  node,
  chip: document.querySelector(`.chip [value="${node.dataset.group}"]`),
  rows: [...node.querySelectorAll(".row")].map((row) => ({
    ...row.dataset,
    node: row,
    title: row.querySelector("h3").textContent,
    text: row.textContent.toLowerCase(),
  })),
}));
const total = groups.reduce((sum, { rows }) => sum + rows.length, 0);
const alphabet = new Intl.Collator(undefined, { numeric: true });
const ORDERS = {
  place: (a, b) => a.place - b.place,
  changed: (a, b) => a.changed - b.changed,
  comments: (a, b) => b.comments - a.comments,
  title: (a, b) => alphabet.compare(a.title, b.title),
};

function narrow() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const all = groups.every(({ chip }) => !chip.checked);
  let shown = 0;
  for (const { node, chip, rows } of groups) {
    for (const row of rows) row.node.hidden = !words.every((word) => row.text.includes(word));
    const found = rows.filter((row) => !row.node.hidden).length;
    chip.nextElementSibling.textContent = found;
    node.hidden = !found || !(all || chip.checked);
    shown += node.hidden ? 0 : found;
  }
  count.textContent = shown === total ? "" : `${shown.toLocaleString("en")} of ${total.toLocaleString("en")} shown`;
}

function sort() {
  for (const { node, rows } of groups) {
    node.querySelector("ol").append(...rows.sort(ORDERS[order.value]).map((row) => row.node));
  }
}

async function unpacked(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  let page = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  for (const [tag, source] of Object.entries(JSON.parse(document.getElementById("assets").textContent))) {
    page = page.replace(`<${tag}>`, (opening) => opening + source);
  }
  return page;
}

// The address says which page is open, so that Back, reload and a copied link all work.
async function follow() {
  const { hash } = location;
  const packed = document.getElementById(`page-${hash.slice(1)}`);
  const page = packed && (await unpacked(packed.textContent));
  if (hash !== location.hash) return;
  dialog.querySelector("iframe")?.remove();
  if (!page) return dialog.close();
  const frame = Object.assign(document.createElement("iframe"), { title: "Report", srcdoc: page });
  dialog.append(frame);
  dialog.showModal();
  frame.focus();
}

function leave() {
  history.pushState(null, "", location.href.split("#")[0]);
  follow();
}

document.querySelector("search").hidden = !total;
document.querySelector("search").addEventListener("input", ({ target }) => (target === order ? sort() : narrow()));
dialog.querySelector("button").addEventListener("click", leave);
dialog.addEventListener("cancel", leave);
addEventListener("hashchange", follow);
addEventListener("DOMContentLoaded", follow);
// A browser may restore what was typed and chosen.
addEventListener("pageshow", () => {
  narrow();
  if (order.value !== "place") sort();
});
