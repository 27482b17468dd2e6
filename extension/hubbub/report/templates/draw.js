// Each chart's specification is JSON inside its own container. `ast` has Vega interpret expressions
// instead of compiling them, so that the page's policy can forbid eval.
Promise.all(
  [...document.querySelectorAll(".chart")].map((container) => {
    const spec = JSON.parse(container.querySelector("script").textContent);
    return vegaEmbed(container, spec, { actions: false, ast: true, renderer: "svg" });
  }),
).then(() => document.body.classList.add("drawn"));
