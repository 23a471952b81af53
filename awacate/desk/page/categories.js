// Add, rename, merge and remove categories.
const takeListTurn = turns();
let edited = null, mergeInto = null;

async function listCategories() {
  const isLatest = takeListTurn(), text = $("category-query").value;
  const { categories } = await ask("find_categories", { text, counts: true });
  if (!isLatest()) return;
  const most = Math.max(1, ...categories.map(({ documents }) => documents));
  $("add-category").disabled = !text.trim() || categories.some(({ name }) => name === text.trim());
  $("category-rows").replaceChildren(...categories.map((own) => element("li", {},
    element("div", {}, element("strong", {}, isolated(own.name)),
      element("small", { className: "muted" }, isolated([own.label !== own.name && own.label, ...own.keywords].filter(Boolean).join(", ")))),
    track(own.documents / most),
    browseLink(own, counted(own.documents, "document")),
    element("button", { onclick: () => edit(own), ariaLabel: `Edit ${own.name}` }, "Edit"))));
  $("category-note").textContent = categories.length < desk.categories ? `${thousands(categories.length)} of ${counted(desk.categories, "category")} are shown.` : "";
}

function edit(category) {
  edited = category;
  $("edit-title").replaceChildren(isolated(category.name));
  $("edit-name").value = category.name;
  $("edit-keywords").value = category.keywords.join(", ");
  $("edit-problem").textContent = mergePicker.value = "";
  $("edit-remove").hidden = category.documents > 0;
  $("merge-row").hidden = true;
  $("edit").showModal();
}

async function finishEditing() {
  $("edit").close();
  forgetCategoryFilter();
  await showView();
}

const mergePicker = picker("merge-picker", "The category to keep", (found) => {
  mergeInto = found;
  $("merge-row").hidden = false;
  $("merge-about").replaceChildren(`Its ${counted(edited.documents, "document")} will move to `, isolated(found.name), ". A merge cannot be undone.");
}, { keepsName: true });

onSubmit("edit-form", async () => {
  const { label, name } = edited, to = $("edit-name").value, keywords = keywordsIn($("edit-keywords").value);
  if (String(keywords) !== String(edited.keywords)) await ask("add_categories", { categories: [{ name: label, keywords }] });
  if (to !== name) await ask("rename", { who: who(), label, to });
  await finishEditing();
}, "edit-problem");

for (const [id, route] of [["merge", "merge"], ["edit-remove", "remove"]]) {
  $(id).onclick = attempt(async () => {
    await ask(route, { who: who(), label: edited.label, to: mergeInto?.label });
    await finishEditing();
  }, "edit-problem");
}
$("edit-cancel").onclick = () => $("edit").close();

onSubmit("category-form", async () => {
  await ask("add_categories", { categories: [{ name: $("category-query").value }] });
  $("category-query").value = "";
  await showView();
});
$("category-query").oninput = attempt(listCategories);

views.categories = listCategories;
