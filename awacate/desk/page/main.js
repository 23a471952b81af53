// Starts the page, and keeps it up to date.
const SECONDS_BETWEEN_LOOKS = 2;
let cameFromTheDesk = false;

$("who").value = localStorage.getItem("awacate-who") ?? "";
$("who").oninput = () => localStorage.setItem("awacate-who", $("who").value);
$("who").onkeydown = ({ key }) => { if (key === "Enter") $("who").blur(); };
onSubmit("token-row", showView);
addEventListener("hashchange", () => {
  cameFromTheDesk = true;
  attempt(showView)();
});

async function look() {
  const before = JSON.stringify(desk);
  await refreshDesk();
  if (!$("overview").hidden && JSON.stringify(desk) !== before) await views.overview();
  // Even if nothing has changed, a page that was closed may have let a document go.
  if (!$("label").hidden && !$("nothing-left").hidden && !isBusy) await showNext();
}

async function keepLooking() {
  // A failure is told when the editor next does something.
  if (desk && !document.hidden && $("token-row").hidden) await look().catch(() => {});
  setTimeout(keepLooking, 1000 * SECONDS_BETWEEN_LOOKS);
}

attempt(showView)().then(keepLooking);
