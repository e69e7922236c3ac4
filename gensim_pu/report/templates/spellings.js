// From what a reader types to the words that it may mean.

// Without what people leave out when they type, or type with another keyboard's letter.
const LOOKALIKES = { "ı": "i", "ς": "σ", "ي": "ی", "ى": "ی", "ك": "ک", "’": "'", "ʼ": "'", "ʻ": "'", "״": '"', "׳": "'", " ": "_", "-": "_" };
const LOOKALIKE = new RegExp(`[${Object.keys(LOOKALIKES).join("")}]`, "g");
function bare(word) {
  const letters = word.normalize("NFKD").toLowerCase().replace(/[\p{M}\p{Cf}\u0640]/gu, "");
  return letters.replace(LOOKALIKE, (letter) => LOOKALIKES[letter]);
}

// Quotation marks, brackets and stops come along with a pasted word. Signs, as in C++, belong to it.
const PUNCTUATION = String.raw`[\s"'¿¡…\p{Pi}\p{Pf}\p{Ps}\p{Pe}\p{Terminal_Punctuation}]+`;
const AT_THE_EDGES = new RegExp(`^${PUNCTUATION}|${PUNCTUATION}$`, "gu");
const unquoted = (typed) => typed.replace(AT_THE_EDGES, "").replace(/\s+/g, " ") || typed.trim();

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

/** Every word that differs from this one only in marks and case, the commonest first. */
function spelledLike(word) {
  const key = bare(word);
  return rowsWhere((other) => other === key, 20);
}

/** The word itself, or else those that are spelled like it. */
function spellingsOf(typed) {
  if (rowOf.has(typed)) return [rowOf.get(typed)];
  for (const form of new Set([typed.trim(), unquoted(typed)])) {
    const composed = form.normalize("NFC");
    const exact = [form, composed, composed.toLowerCase()].find((each) => rowOf.has(each));
    const rows = exact === undefined ? spelledLike(form) : [rowOf.get(exact)];
    if (rows.length) return rows;
  }
  return [];
}

let bareGlosses;

/** The words that have this gloss, and then those that have it in a phrase such as "to run". */
function translatedAs(typed, limit) {
  bareGlosses ??= (data.glosses ?? []).map((gloss) => (gloss ? gloss.split(", ").map((each) => bare(unquoted(each))) : []));
  const key = bare(unquoted(typed));
  const rowsWith = (test) => bareGlosses.flatMap((glosses, row) => (glosses.some(test) ? [row] : []));
  const rows = [...rowsWith((gloss) => gloss === key), ...rowsWith((gloss) => gloss.split("_").includes(key))];
  return [...new Set(rows)].slice(0, limit);
}

function completionsOf(typed, limit) {
  const key = bare(unquoted(typed.replace(/(?<=.)\*\s*$/, "")));
  const rows = [
    ...spellingsOf(typed),
    ...rowsWhere((word) => word === key, limit),
    ...translatedAs(typed, limit),
    ...rowsWhere((word) => word.startsWith(key), limit),
    ...rowsWhere((word) => word.includes(key), limit),
  ];
  return [...new Set(rows)].slice(0, limit);
}

/** The known words in a phrase, or in a word with a hyphen or a sign. */
function partsOf(typed) {
  const parts = typed.trim().split(/\s+/).slice(0, 12).flatMap((part) => {
    const whole = spellingsOf(part);
    return whole.length ? whole : (part.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).slice(0, 12).flatMap(spellingsOf);
  });
  return [...new Set(parts)];
}

/** Words that differ by one letter, or by two adjacent ones. */
function nearSpellingsOf(typed, limit) {
  const key = bare(unquoted(typed));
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
