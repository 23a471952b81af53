// The first view: name the categories, or load a vocabulary.
const HOW_TO_ADD = "Add some with: awacate desk FILE.desk --add articles.csv";

function keywordsIn(text) {
  return text.split(/[,;，、،]/).map((word) => word.trim()).filter(Boolean);
}

views.start = () => {
  $("start-about").textContent = desk.documents ? `The desk has ${counted(desk.documents, "document")}.` : `The desk has no documents yet. ${HOW_TO_ADD}`;
  $("names").focus();
};

onSubmit("start-form", async () => {
  const lines = $("names").value.split("\n").filter((line) => line.trim());
  // One line with commas and no keywords is a list of names.
  const entries = lines.length === 1 && !/[:：]/.test(lines[0]) ? keywordsIn(lines[0]) : lines;
  if (!entries.length) throw refusal("Name at least one category.");
  const categories = entries.map((line) => {
    const [name, ...rest] = line.split(/[:：]/);
    return { name, keywords: keywordsIn(rest.join(" ")) };
  });
  await ask("add_categories", { categories });
  await showView();
});

for (const box of document.querySelectorAll(".multi-label")) {
  box.onchange = attempt(() => ask("change_settings", { multi_label: box.checked }));
}
for (const button of document.querySelectorAll(".load-vocabulary")) button.onclick = () => $("vocabulary").click();

$("vocabulary").onchange = attempt(async () => {
  const [file] = $("vocabulary").files;
  if (!file) return;
  $("vocabulary").value = "";
  const address = await new Promise((resolve, reject) => {
    const onerror = () => reject(refusal("This file cannot be opened."));
    Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result), onerror }).readAsDataURL(file);
  });
  say("Reading the vocabulary…");
  await ask("load_vocabulary", { name: file.name, base64: address.split(",")[1] ?? "" }).finally(() => say());
  await showView();
  say(`The desk has ${counted(desk.categories, "category")}.`);
});
