// How good the model is, where it is weak, and the models before it.
const WORTH_IT = 0.02, FEWEST_CHECKED = 10, LATEST_WEEKS = 8, COMMONEST = 8;

function card(heading, ...content) {
  return element("section", { className: "card" }, element("h2", {}, heading), ...content);
}

function note(...content) {
  return element("p", { className: "note" }, ...content);
}

function banner(...content) {
  return element("p", { className: "banner" }, ...content);
}

function tiles({ live, fair, spot_checks: { checked, right } }) {
  const tile = (heading, figure, ...about) => card(heading, element("strong", {}, figure), note(...about));
  const expected = live?.expected, filed = expected?.min_precision[desk.precision]?.filed;
  const onchange = attempt(async ({ target }) => {
    await ask("change_settings", { precision: Number(target.value) });
    await showView();
  });
  const precision = element("select", { ariaLabel: "Precision", onchange },
    ...[0.9, 0.95, 0.99].map((level) => new Option(share(level), level, false, level === desk.precision)));
  return element("div", { className: "tiles" },
    tile("Accuracy", expected ? share(expected.accuracy) : "–", expected
      ? `± ${Math.ceil(100 * expected.margin)} points, on ${thousands(expected.documents)} held-out documents. F1 is ${share(expected.micro_f1)}, or ${share(expected.macro_f1)} by category.`
      : "An estimate needs a calibrated model, and 20 labels on documents drawn at random."),
    tile("Files by itself", expected ? share(filed ?? 0) : "–", "of new documents, at a precision of ", precision),
    tile("Filed so far", thousands(desk.filed), `${thousands(desk.waiting)} waiting for review.`,
      checked >= FEWEST_CHECKED ? ` People agreed with ${share(right / checked)} of ${thousands(checked)} drawn at random.` : ""),
    tile("Labelled by people", thousands(desk.labelled), `of ${counted(desk.documents, "document")}. ${thousands(fair)} are a fair sample.`));
}

function weaknesses({ live, names }) {
  if (!live?.expected) return [];
  const row = (name, { f1, documents }) => ({ name, part: f1, caption: `${share(f1)} on ${thousands(documents)}` });
  const named = (label) => browseLink({ label, name: names[label] }, isolated(names[label]));
  return [
    card("Weakest categories", bars(live.weakest.map((own) => row(named(own.label), own))), note("F1, on so many held-out documents.")),
    card("Weakest languages", bars(live.languages.map((own) => row(isolated(nameOfLanguage(own.language)), own)))),
  ];
}

function moreLabels({ curve: found }) {
  const heading = "Would more labels pay?";
  if (!found || found.points.length < 2) return card(heading, element("p", {}, "Almost surely. It is measured once there is a fair sample of 100."));
  const [first, last] = [found.points[0], found.points.at(-1)], gain = last.f1 - found.points.at(-2).f1;
  const usual = (last.f1 - first.f1) / (found.points.length - 1), error = Math.sqrt(last.f1 * (1 - last.f1) / found.tested);
  const verdict = gain >= Math.max(WORTH_IT, error) ? "Yes." : usual >= WORTH_IT ? "Probably." : error > WORTH_IT ? "It is too early to tell." : "Only a little.";
  const change = `${gain < 0 ? "lowered" : "raised"} F1 by ${Math.abs(100 * gain).toFixed(1)} points`;
  return card(heading, element("p", {}, element("strong", {}, verdict), ` The last doubling ${change}.`), curve(found.points),
    note(`Models trained on ever more of the labels, and tested on the same ${thousands(found.tested)} others.`));
}

function traffic({ monitoring: found, names }) {
  if (!found) return [];
  const mix = (kind, nameOf) => bars(Object.entries(found[kind]).sort((a, b) => b[1] - a[1]).slice(0, COMMONEST).map(([key, part]) => {
    const before = Object.hasOwn(found.training[kind], key) ? found.training[kind][key] : 0;
    return { name: isolated(nameOf(key)), part, before, caption: `${share(part)}, was ${share(before)}` };
  }));
  const weeks = Object.entries(found.weeks).slice(-LATEST_WEEKS);
  const example = ({ id, text }) => note(element("a", { href: `#label/${id}`, dir: directionOf(text) }, text));
  return [card("The newest documents, against training",
    ...found.changes.map((change) => banner(change)),
    element("p", {}, element("strong", {}, found.stale ? "" : "No change that matters. "),
      `On ${counted(found.documents, "document")}, the model expects an accuracy of ${share(found.expected_accuracy)}, against ${share(found.training.expected_accuracy)}.`),
    ...found.clusters.flatMap(({ words, examples }) => [element("h2", {}, "Unfamiliar stories: ", isolated(words.join(", "))), ...examples.map(example)]),
    element("div", { className: "pair" }, mix("labels", (label) => names[label]), mix("languages", nameOfLanguage)),
    weeks.length < 2 ? "" : table(["Week", "Documents", "Expected accuracy", "For review at 95%"],
      weeks.map(([week, own]) => [week, thousands(own.documents), share(own.expected_accuracy), share(own.review)])))];
}

function earlierModels({ models, live, path }) {
  const act = (route, body) => attempt(async () => {
    await ask(route, body);
    await showView();
  });
  const rows = models.filter(({ is_kept }) => is_kept).map((own) => [
    element("div", {}, `Model ${own.number}`, own.is_own ? "" : ", from elsewhere", own.was_live ? "" : note(own.problems.length ? "Held back. " : "", own.problems.join(" "))),
    moment(own.at), thousands(own.learnt_from), own.expected ? share(own.expected.micro_f1) : "–",
    own.number === live?.number ? chip("Live")
      : element("button", { onclick: act("put_back", { fingerprint: own.fingerprint }) }, own.was_live ? "Put back" : "Use anyway"),
  ]);
  const retrain = element("button", { onclick: act("retrain"), disabled: desk.is_working }, desk.is_working ? "Learning…" : "Retrain now");
  return card(element("span", { className: "spread" }, "Models", retrain),
    rows.length ? table(["Model", "Made", "Labels", "Expected F1", ""], rows) : "",
    note("The live one is at ", isolated(path), ", where awacate serve follows it."));
}

views.overview = async () => {
  const found = await ask("overview"), [newest] = found.models;
  const isHeldBack = newest && !newest.was_live && newest.problems.length > 0;
  $("overview").replaceChildren(
    ...found.problems.map((problem) => banner(problem)),
    isHeldBack ? banner(`Model ${newest.number} was held back. ${newest.problems.join(" ")}`) : "",
    tiles(found), element("div", { className: "pair" }, ...weaknesses(found), moreLabels(found)), ...traffic(found), earlierModels(found));
};
