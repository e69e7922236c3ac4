// Making parts of the page. Words reach it only as text nodes.

const byId = (id) => document.getElementById(id);
const grouped = (n) => n.toLocaleString("en");
const times = (n) => ({ 1: "once", 2: "twice" })[n] ?? `${grouped(n)} times`;
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
/** Each of `items` is a node or a list of them. */
const joined = (items, between) => items.flatMap((item) => [between, item].flat()).slice(1);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Isolated, so that it takes its own direction and leaves that of the page alone. */
const isolated = (text) => element("bdi", { lang: "", translate: false }, text);
const wordElement = (row) => isolated(words[row]);
/** The word's translation, if the report has a lexicon that knows it. */
const glossOf = (row) => (data.glosses?.[row] ? [" ", element("i", { className: "gloss" }, isolated(data.glosses[row]))] : []);
const wordButton = (row) => element("button", { className: "word", onclick: () => choose(row) }, wordElement(row));

/** Words to click on, each with its count. */
function offered(rows) {
  const count = (row) => element("small", {}, counts[row] ? grouped(counts[row]) : "");
  return rows.flatMap((row) => [" ", element("span", { className: "offer" }, wordButton(row), ...glossOf(row), " ", count(row))]);
}
