// Shows one prediction: its verdict, its scores and its words.
const FEWEST_SCORES = 5, WORDS_BY_A_SCORE = 4;
const REASONS = new Map(Object.entries({
  "cannot be promised": "However sure it is of this text, the model's held-out documents do not bear out that precision. Ask for less, or train on more documents.",
  "not sure enough": "Its probability is too low for that precision. With several categories, the least sure one counts.",
  "more likely wrong": "Its probability is under a half. With several categories, the least sure one counts.",
  "language not learnt": "Too few training documents were in this language.",
  "unlike the training documents": "Its probabilities cannot be trusted for such a text.",
}));

function percent(chance) {
  return chance > 0.999 ? "over 99.9%" : chance < 0.001 ? "under 0.1%" : `${(100 * chance).toFixed(1)}%`;
}

function nameOf(label, found) {
  return Object.hasOwn(found.names ?? {}, label) ? found.names[label] : label;
}

function showVerdict(place, found) {
  const filed = found.labels.length > 0;
  place.className = filed ? "filed" : "review";
  place.replaceChildren(
    filed ? "Filed under " : found.review ? `Sent for review: ${found.reason}` : "No category",
    element("bdi", {}, found.labels.map((label) => nameOf(label, found)).join(", ")),
    found.is_parent ? ", as no category below that is sure enough" : "",
  );
}

function showResult(text, found, model) {
  const explanations = found.explanations ?? [];
  $("result").hidden = false;
  showVerdict($("verdict"), found);
  $("why").textContent = REASONS.get(found.reason) ?? "";
  $("language").textContent = languageName(found.language) + (found.language_learnt === false ? " (not learnt)" : "");
  showScores(found, explanations, model);
  $("reasons").hidden = !explanations.length;
  $("labels").replaceChildren(...(explanations.length > 1 ? explanations : []).map((one) =>
    element("button", { type: "button", value: one.label, onclick: () => showWords(text, one, found) }, element("bdi", {}, nameOf(one.label, found)))));
  if (explanations.length) showWords(text, explanations[0], found);
  else if ($("scores").children.length) $("meaning").append(" No words could be marked in this text.");
}

function showScores(found, explanations, model) {
  const wordsOf = new Map(explanations.map(({ label, words }) => [label, words]));
  const scores = Object.entries(found.scores)
    .sort((a, b) => b[1] - a[1])
    .filter(([label], rank) => rank < FEWEST_SCORES || found.labels.includes(label) || wordsOf.has(label));
  $("scores").replaceChildren(...scores.map(([label, score], rank) => {
    const leads = found.labels.length ? found.labels.includes(label) : !rank;
    const shown = model.probabilities ? percent(score) : score.toFixed(2);
    const heading = element("p", {}, element("bdi", { title: label }, nameOf(label, found)), element("span", {}, shown));
    const row = element("li", { className: leads ? "given" : "" }, heading);
    if (model.probabilities) { // Other scores have no scale, so a bar would mislead.
      const bar = element("span", { className: leads ? "" : "second" });
      bar.style.width = `${100 * score}%`;
      row.append(element("div", { className: "track" }, bar));
    }
    const words = (wordsOf.get(label) ?? []).filter(({ weight }) => weight > 0).slice(0, WORDS_BY_A_SCORE);
    if (words.length) row.append(element("small", { className: "muted" }, element("bdi", {}, words.map(({ word }) => word).join(", "))));
    return row;
  }));
  $("meaning").textContent =
    !scores.length ? "The text has no word that the model knows."
    : model.calibrated ? "Probabilities, calibrated on held-out documents."
    : "This model is not calibrated: its scores only rank the categories.";
  if (found.missing_fields) $("meaning").append(` The model also reads ${found.missing_fields.join(", ")}: fill that in.`);
}

function showWords(text, explanation, found) {
  const characters = Array.from(text), most = Number($("reasons").dataset.mostCharacters);
  for (const button of $("labels").children) button.setAttribute("aria-pressed", button.value === explanation.label);
  $("explained").textContent = nameOf(explanation.label, found);
  $("extent").textContent = [
    characters.length > most && `The first ${thousands(most)} of ${thousands(characters.length)} characters are shown and marked. The verdict is on them all.`,
    explanation.method === "removal" && "With this model, at most the first 300 different words are weighed, and fewer in a long text.",
  ].filter(Boolean).join(" ");
  $("marked").dir = directionOf(text);
  $("marked").replaceChildren(markedText(characters, explanation.words, 0, most));
}
