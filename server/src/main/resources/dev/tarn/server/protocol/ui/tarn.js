"use strict";

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (search && event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.select();
  }
});

document.addEventListener("click", async ({ target }) => {
  if (target.id === "browse") {
    target.ariaExpanded = document.getElementById("tree").classList.toggle("shown");
  } else if (target.matches(".copy")) {
    const code = target.closest("figure").querySelector("pre");
    getSelection().selectAllChildren(code);
    // There is a clipboard only over TLS and on loopback. Elsewhere the selection has to do.
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(code.textContent);
      target.textContent = "Copied";
    }
  }
});

// Choosing a file suggests a name and shows the columns.
document.addEventListener("change", ({ target }) => {
  if (target.type === "file" && target.files.length > 0) {
    const name = target.form.elements.name;
    name.value ||= target.files[0].name.replace(/\..*/, "").replace(/[^\p{L}\p{N}]+/gu, "_").toLowerCase();
    target.form.requestSubmit(target.form.querySelector("button[value=show]"));
  }
});

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (target.matches("form")) {
    target.querySelectorAll(".problem").forEach((problem) => problem.remove());
    target.querySelectorAll("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
  }
});

document.addEventListener("htmx:afterSwap", () => {
  for (const problem of document.querySelectorAll("#answer [data-field]")) {
    const field = document.querySelector("form.upload").elements[problem.dataset.field];
    field.ariaInvalid = "true";
    field.closest("label").append(problem);
    field.focus();
  }
});

// A sign-in that has run out: the page itself asks for a new one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 401) {
    detail.shouldSwap = false;
    location.reload();
  }
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  const problem = document.createElement("p");
  problem.className = "problem";
  problem.role = "alert";
  problem.textContent = "The request did not reach the server. Try again.";
  detail.target.replaceChildren(problem);
});

document.querySelector("#tree [aria-current=page]")?.scrollIntoView({ block: "nearest" });
document.querySelector("[aria-invalid=true], .alone input[type=password]")?.focus();
