// Search, filter, and relabel many documents at once.
const takeSearchTurn = turns();
let filterLabel = null, matches = [], hasMore = false, selected = new Map(), lastBulk = null;

function rowOf(row) {
  const { document, decision, labels, title, snippet, positions } = row, dir = directionOf(`${title ?? ""} ${snippet}`);
  const box = element("input", { type: "checkbox", checked: selected.has(document), ariaLabel: `Select ${row.id}`, value: document });
  box.onchange = () => {
    if (box.checked) selected.set(document, decision);
    else selected.delete(document);
    showSelection();
  };
  const link = element("a", { href: `#label/${document}`, dir }, title ? element("strong", {}, title) : "",
    element("span", {}, markedText(Array.from(snippet), [{ weight: 1, positions }])));
  const chips = labels?.length === 0 ? [chip("No category", "plain")] : (labels ?? []).map(({ name }) => chip(name, row.given_by));
  return element("li", {}, box,
    element("div", {}, link, element("p", { className: "facts" }, ...factsOf(row).map((fact) => isolated(fact)))),
    element("div", { className: "chips" }, ...chips, row.suspected ? chip(`${row.suspected}?`, "warn") : ""));
}

function showSelection() {
  const all = `${hasMore ? "Over " : ""}${counted(matches.length, "document")}`;
  $("found").textContent = selected.size ? `${thousands(selected.size)} selected of ${all.toLowerCase()}` : all;
  $("all").checked = selected.size > 0 && selected.size >= matches.length;
  $("all").indeterminate = selected.size > 0 && !$("all").checked;
  $("bulk-actions").hidden = !selected.size;
  $("bulk-undo").hidden = !lastBulk || selected.size > 0;
}

async function search(before = null) {
  const isLatest = takeSearchTurn();
  const filter = { text: $("query").value, label: filterLabel, state: $("state").value || null, language: $("language").value || null };
  const found = await ask("browse", { ...filter, before });
  if (!isLatest()) return;
  if (!before) {
    [matches, hasMore, selected] = [found.matches, found.has_more, new Map()];
    $("rows").replaceChildren();
  }
  $("rows").append(...found.rows.map(rowOf));
  $("more").hidden = found.matches.length <= found.rows.length;
  $("more").onclick = attempt(() => search(found.rows.at(-1).document));
  showSelection();
}

const searchAgain = attempt(() => search());
const filterPicker = picker("filter-picker", "Any category", ({ label }) => {
  filterLabel = label;
  return search();
}, { keepsName: true });
// The filter is only ever what the box shows.
filterPicker.addEventListener("input", () => {
  if (!filterLabel) return;
  filterLabel = null;
  searchAgain();
});
filterPicker.addEventListener("blur", () => { if (!filterLabel) filterPicker.value = ""; });

picker("bulk-picker", "Choose a category", async ({ label, name }) => {
  const documents = [...selected].map(([document, decision]) => ({ document, decision }));
  const asked = { who: who(), documents, labels: [label], adds: Boolean($("bulk-mode").value), is_bulk: true };
  lastBulk = (await ask("label", asked).catch(async (error) => {
    if (error.status === 409) await search();
    throw error;
  })).action;
  await Promise.all([search(), refreshDesk()]);
  say(`Labelled ${counted(documents.length, "document")} as `, isolated(name), ".");
}, { canAdd: true });

$("bulk-undo").onclick = attempt(async () => {
  const { documents } = await ask("undo", { who: who(), action: lastBulk });
  lastBulk = null;
  await Promise.all([search(), refreshDesk()]);
  say(`${counted(documents, "document")} changed back.`);
});
$("all").onchange = () => {
  selected = new Map($("all").checked ? matches.map(({ document, decision }) => [document, decision]) : []);
  for (const box of $("rows").querySelectorAll("input")) box.checked = selected.has(Number(box.value));
  showSelection();
};
$("query").oninput = $("state").onchange = $("language").onchange = searchAgain;
onSubmit("filters", () => search());

for (const button of document.querySelectorAll(".export")) {
  button.onclick = attempt(async () => {
    const href = URL.createObjectURL(await call(`export?format=${button.value}`, undefined, undefined, (response) => response.blob()));
    element("a", { href, download: desk.name.replace(/(\.desk)?$/, `.${button.value}`) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

function browseLink({ label, name }, ...content) {
  const onclick = () => {
    $("filters").reset();
    [filterLabel, filterPicker.value] = [label, name];
  };
  return element("a", { href: "#browse", onclick }, ...content);
}

function forgetCategoryFilter() {
  [filterLabel, filterPicker.value] = [null, ""];
}

views.browse = () => search();
