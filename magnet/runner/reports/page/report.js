const filters = document.getElementById("filters");
const viewer = document.getElementById("viewer");
const theme = document.getElementById("theme");
const episodes = [...document.querySelectorAll(".episode")];
let viewed = null;

function filter() {
  const { words, ...facts } = Object.fromEntries(new FormData(filters));
  const sought = words.trim().toLowerCase();
  for (const episode of episodes) {
    episode.hidden =
      Object.entries(facts).some(([name, value]) => value && episode.dataset[name] !== value) ||
      (sought !== "" && !episode.textContent.toLowerCase().includes(sought));
  }
  const shown = episodes.filter((episode) => !episode.hidden).length;
  document.getElementById("shown").textContent =
    shown === episodes.length ? shown : `${shown} of ${episodes.length}`;
  document.getElementById("nothing").hidden = shown > 0;
}

function reveal(hash) {
  const episode = episodes.find(({ id }) => `#${id}` === hash);
  if (!episode) return;
  if (episode.hidden) {
    filters.reset();
    filter();
  }
  episode.open = true;
  episode.scrollIntoView();
}

function view(step) {
  if (!step) return;
  viewed = step;
  viewer.querySelector("ol").replaceChildren(step.cloneNode(true));
  viewer.querySelector("nav p").textContent = step.closest(".episode").querySelector(".goal").textContent;
  if (!viewer.open) viewer.showModal();
}

function beside(step, offset) {
  const steps = [...step.parentElement.querySelectorAll(".step")];
  return steps[steps.indexOf(step) + offset];
}

// A long film opens at the step that failed.
function wind(opened) {
  for (const step of opened.querySelectorAll(".failing")) {
    const film = step.parentElement;
    const beyond = step.getBoundingClientRect().right - film.getBoundingClientRect().right;
    if (beyond > 0) film.scrollLeft += beyond + step.offsetWidth / 2;
  }
}

const moves = {
  previous: () => view(beside(viewed, -1)),
  next: () => view(beside(viewed, 1)),
  close: () => viewer.close(),
};

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const screen = event.target.closest(".film .screen");
  if (screen) {
    event.preventDefault();
    view(screen.parentElement);
  }
  moves[event.target.dataset.move]?.();
  reveal(event.target.closest("a[href^='#']")?.hash);
});
document.addEventListener("keydown", ({ key }) => {
  if (viewer.open) ({ ArrowLeft: moves.previous, ArrowRight: moves.next })[key]?.();
});
document.addEventListener("toggle", ({ target }) => target.open && wind(target), true);
theme.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
});
filters.addEventListener("input", filter);
filters.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("pageshow", filter); // A browser restores the form on going back.
filters.hidden = theme.hidden = false;
document.querySelectorAll(".episode[open]").forEach(wind); // These toggled before this script ran.
reveal(location.hash);
