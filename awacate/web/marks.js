// Marks the words that counted for and against a label.
const MOST_MARKED = 40, WEAKEST_MARKED = 0.15;

// Of the `characters` from `from` to `to`. Positions count code points, not UTF-16 units.
function markedText(characters, words, from = 0, to = characters.length) {
  const strongest = words.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).slice(0, MOST_MARKED);
  const marks = strongest
    .flatMap(({ weight, positions }) => positions.map(([start, end]) => ({ start, end, share: weight / Math.abs(strongest[0].weight) })))
    .filter(({ share }) => Math.abs(share) >= WEAKEST_MARKED)
    .sort((a, b) => a.start - b.start);
  const marked = document.createDocumentFragment();
  let at = from;
  for (const { start, end, share } of marks) {
    if (start < at || end > to) continue;
    const mark = element("mark", { className: share > 0 ? "for" : "against" }, characters.slice(start, end).join(""));
    mark.style.setProperty("--strength", Math.abs(share));
    marked.append(characters.slice(at, start).join(""), mark);
    at = end;
  }
  marked.append(characters.slice(at, to).join(""));
  return marked;
}
