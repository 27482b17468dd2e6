// Opens the posts behind a figure, sorts tables, and unfolds the page for printing.
// The data reaches the page only as text nodes.
"use strict";

const PAGE = 50;
const MOODS = ["negative", "neutral", "positive"];
const byId = (id) => document.getElementById(id);
const dialog = document.querySelector("dialog");
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Neither case nor the accents of Latin letters matter in a search.
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const ORDERS = {
  copies: (a, b) => b.copies - a.copies || a.minutes - b.minutes,
  newest: (a, b) => b.minutes - a.minutes,
  oldest: (a, b) => a.minutes - b.minutes,
};

let data; // Parsed when the first list is opened, so that the page itself opens at once.
let opener, entries, matching, isSample;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function openList(figure, words = "") {
  data ??= JSON.parse(byId("data").textContent);
  const [posts, wordings, packed] = data.lists[figure.dataset.list];
  entries = [];
  for (let at = 0; at < packed.length; at += 3) {
    const [text, lang, minutes, author] = data.posts[packed[at]];
    entries.push({ text, lang, minutes, author, copies: packed[at + 1], mood: packed[at + 2] });
  }
  opener = figure;
  isSample = entries.length < wordings;
  byId("list-title").textContent = figure.dataset.title;
  byId("list-size").replaceChildren(...describe(posts, wordings));
  byId("words").value = words;
  byId("mood").value = "";
  byId("earlier").hidden = !neighbour(-1);
  byId("later").hidden = !neighbour(1);
  filter();
  if (!dialog.open) dialog.showModal();
}

function describe(posts, wordings) {
  const all = counted(posts, "post");
  if (!isSample) return [wordings < posts ? `All ${all}, folded into ${counted(wordings, "wording")}.` : `All ${all}.`];
  const kept = `${number(entries.length)} of the ${number(wordings)} wordings in ${all}`;
  return [element("span", { className: "chip sample" }, "Sample"), ` ${kept}: the most repeated, and others drawn at random.`];
}

// A bar can be too thin for a finger, so its list leads to those on either side.
function neighbour(step) {
  const bars = [...document.querySelectorAll("#timeline .plot button")];
  return bars.includes(opener) ? bars[bars.indexOf(opener) + step] : undefined;
}

function filter() {
  const words = plain(byId("words").value).split(/\s+/).filter(Boolean);
  const mood = byId("mood").value;
  const holdsWords = (entry) => words.every((word) => (entry.plain ??= plain(`${entry.text} ${entry.author ?? ""}`)).includes(word));
  matching = entries.filter((entry) => (mood === "" || entry.mood === Number(mood)) && holdsWords(entry));
  matching.sort(ORDERS[byId("order").value]);
  const posts = matching.reduce((sum, entry) => sum + entry.copies, 0);
  const among = mood && entries.some((entry) => entry.mood < 0) ? ", of those whose mood was judged" : "";
  const found = `${counted(posts, "post")} found${isSample ? " in the sample" : ""}${among}.`;
  byId("matches").textContent = words.length || mood ? found : "";
  byId("posts").replaceChildren();
  dialog.scrollTop = 0;
  showMore();
}

function showMore(count = PAGE) {
  const list = byId("posts");
  list.append(...matching.slice(list.children.length, list.children.length + count).map(item));
  byId("more").hidden = list.children.length >= matching.length;
}

function item({ text, lang, minutes, author, copies, mood }) {
  const time = { dateStyle: "medium", timeStyle: data.hasTimes ? "short" : undefined, timeZone: "UTC" };
  data.clock ??= new Intl.DateTimeFormat("en-GB", time);
  const facts = element("small", {}, [MOODS[mood], data.clock.format(minutes * 60000), author].filter(Boolean).join(" · "));
  if (mood >= 0) facts.prepend(element("i", { className: `swatch ${MOODS[mood]}` }));
  if (copies > 1) facts.append(" ", element("span", { className: "chip copies" }, `posted ${number(copies)} times`));
  return element("li", {}, element("blockquote", { lang: lang ?? "", dir: "auto" }, ...marked(text)), facts);
}

function marked(text) {
  const words = byId("words").value.split(/\s+/).filter(Boolean).map((word) => word.replace(/[^\p{L}\p{N}\P{ASCII}]/gu, "\\$&"));
  if (!words.length) return [text];
  return text.split(new RegExp(`(${words.join("|")})`, "i")).map((part, at) => (at % 2 ? element("mark", {}, part) : part));
}

// Figures sort from the largest, and names from A. A second click reverses the order.
function sort(heading) {
  const table = heading.closest("table");
  const cell = (body) => body.rows[0].cells[heading.cellIndex];
  const isFigure = "value" in cell(table.tBodies[0]).dataset;
  const order = heading.ariaSort ? heading.ariaSort === "descending" : !isFigure;
  const compare = (a, b) => (isFigure ? a.dataset.value - b.dataset.value : a.textContent.localeCompare(b.textContent));
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = order ? "ascending" : "descending";
  table.append(...[...table.tBodies].sort((a, b) => (order ? 1 : -1) * compare(cell(a), cell(b))));
}

document.addEventListener("click", (event) => {
  const figure = event.target.closest("[data-list]:not(form)");
  if (figure) {
    event.preventDefault(); // Or a figure in a <summary> would fold it too.
    openList(figure);
  } else if (event.target.matches(".sort")) sort(event.target.parentNode);
  else if (event.target === dialog && event.offsetX < 0) dialog.close();
});
document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  openList(event.target, event.target.elements[0].value);
});
for (const id of ["words", "mood", "order"]) byId(id).addEventListener("input", filter);
byId("more").addEventListener("click", () => showMore());
byId("close").addEventListener("click", () => dialog.close());
byId("earlier").addEventListener("click", () => openList(neighbour(-1), byId("words").value));
byId("later").addEventListener("click", () => openList(neighbour(1), byId("words").value));

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const each of folded) each.open = true;
  if (dialog.open) showMore(Infinity);
});
addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)));
