// Pointing at a predicate, its reading or a step lights up all in its block that share an origin.
function light(event) {
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  const pointed = event.target.closest("[data-origins]");
  if (!pointed) return;
  const isStep = (element) => element.closest(".scenarios") !== null;
  for (const origin of pointed.dataset.origins.split(" ")) {
    for (const element of pointed.closest(".block").querySelectorAll(`[data-origins~="${origin}"]`)) {
      if (element === pointed || !isStep(pointed) || !isStep(element)) element.classList.add("lit");
    }
  }
}
for (const kind of ["pointerover", "focusin"]) document.addEventListener(kind, light);
