// Shows the parts that need scripts, and joins them up.

byId("no-script").hidden = true;
byId("explorer").hidden = false;
const map = new WordMap();
listenToGestures(map, (row) => {
  // An entry of another length would move the map away from under the pointer.
  const top = () => map.frame.getBoundingClientRect().top;
  const before = top();
  ask(words[row], false);
  scrollBy(0, top() - before);
  // On a phone, or far down a long entry, the answer is off the screen.
  if (byId("word").getBoundingClientRect().top < 0) byId("search").scrollIntoView();
});

const followAddress = () => answer(addressed());
window.onhashchange = followAddress;
followAddress();

// A plain link would put its target into the address, in place of the word.
for (const link of document.links) {
  link.onclick = (event) => {
    event.preventDefault();
    byId(link.hash.slice(1)).scrollIntoView();
  };
}

// A canvas is printed as it stands, so the map is first drawn in the size and colours for paper.
function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  map.draw();
}
window.onbeforeprint = () => setPrinting(true);
window.onafterprint = () => setPrinting(false);
matchMedia("(prefers-color-scheme: dark)").onchange = () => map.draw();
