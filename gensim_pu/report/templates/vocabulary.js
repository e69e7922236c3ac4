// The page's data, and finding words in it. Words reach the page only as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const { words, counts, topn, resamples } = data;

async function unpack(text) {
  // Plain loops: with callbacks, millions of numbers take seconds.
  const letters = atob(text);
  const zipped = new Uint8Array(letters.length);
  for (let i = 0; i < zipped.length; i++) zipped[i] = letters.charCodeAt(i);
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const n = planes.length / 3;
  const values = new Int32Array(n);
  for (let i = 0; i < n; i++) values[i] = planes[i] | (planes[n + i] << 8) | (planes[2 * n + i] << 16);
  return values;
}

const numbers = {};
for (const [name, text] of Object.entries(data.packed)) numbers[name] = await unpack(text);

function neighboursOf(row) {
  const found = [];
  for (let at = row * topn; at < (row + 1) * topn && numbers.neighbour[at]; at++) {
    const cosine = (name) => (numbers[name]?.[at] - 100) / 100;
    found.push({
      row: numbers.neighbour[at] - 1,
      similarity: cosine("similarity"),
      low: cosine("low"),
      high: cosine("high"),
      votes: numbers.support?.[at],
    });
  }
  return found;
}

// For each word, how many of its neighbours hold.
const holding = new Uint8Array(words.length);
for (let at = 0; resamples && at < numbers.support.length; at++) {
  if (numbers.support[at] >= data.leastVotes) holding[Math.floor(at / topn)]++;
}

function gradeOf(row) {
  if (!resamples) return "untested";
  const n = holding[row];
  return n >= data.grades.stable ? "stable" : n >= data.grades.mixed ? "mixed" : "unstable";
}

// Without what people leave out when they type, or type with another keyboard's letter.
const LOOKALIKES = { "ı": "i", "ς": "σ", "ي": "ی", "ى": "ی", "ك": "ک", "’": "'", "ʼ": "'", " ": "_" };
function bare(word) {
  const letters = word.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}\u0640]/gu, "");
  return letters.replace(/[ıςيىك’ʼ ]/g, (letter) => LOOKALIKES[letter]);
}

const rowOf = new Map(words.map((word, row) => [word, row]));
let bareWords;

function rowsWhere(test, limit) {
  bareWords ??= words.map(bare);
  const rows = [];
  for (let row = 0; row < words.length && rows.length < limit; row++) {
    if (test(bareWords[row])) rows.push(row);
  }
  return rows;
}

/** The word itself, or else every word that differs from it only in marks and case. */
function spellingsOf(typed) {
  const composed = typed.trim().normalize("NFC");
  const exact = [typed, composed, composed.toLowerCase()].find((form) => rowOf.has(form));
  const key = bare(composed);
  return exact === undefined ? rowsWhere((word) => word === key, 20) : [rowOf.get(exact)];
}

function completionsOf(typed, limit) {
  const key = bare(typed.trim());
  const rows = [
    ...spellingsOf(typed),
    ...rowsWhere((word) => word === key, limit),
    ...rowsWhere((word) => word.startsWith(key), limit),
    ...rowsWhere((word) => word.includes(key), limit),
  ];
  return [...new Set(rows)].slice(0, limit);
}

/** Words that differ by one letter, or by two adjacent ones. */
function nearSpellingsOf(typed, limit) {
  const key = bare(typed.trim());
  const differing = (word) => {
    const shorter = Math.min(word.length, key.length);
    let same = 0;
    while (same < shorter && word[same] === key[same]) same++;
    for (let back = -1; same < shorter && word.at(back) === key.at(back); back--) same++;
    return Math.max(word.length, key.length) - same;
  };
  const allowed = key.length > 4 ? [1, 2] : [1];
  return allowed.flatMap((n) => rowsWhere((word) => differing(word) === n, limit)).slice(0, limit);
}

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Isolated, so that it takes its own direction and leaves that of the page alone. */
const wordElement = (row) => element("bdi", { lang: "", translate: false }, words[row]);
