// Small repairs that make Quarto's pages work by keyboard and on paper.
document.addEventListener("DOMContentLoaded", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  for (const table of all("main table")) {
    const frame = Object.assign(document.createElement("div"), { className: "table-frame" });
    table.replaceWith(frame);
    frame.append(table);
  }

  // Whatever scrolls sideways must be able to take the focus.
  const scrollers = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const watch = () => all(".table-frame, main pre, div.sourceCode, main math[display]").forEach((box) => scrollers.observe(box));
  document.fonts.ready.then(watch);

  // Quarto remembers the chosen tab only when the book is served, not when it is opened as files.
  const tabs = all(".panel-tabset .nav-link");
  const choose = (language) => tabs.filter((tab) => tab.textContent === language).forEach((tab) => bootstrap.Tab.getOrCreateInstance(tab).show());
  for (const group of all(".panel-tabset")) delete group.dataset.group;
  for (const tab of tabs) {
    tab.href = tab.dataset.bsTarget; // The keyboard skips a link with no target.
    tab.addEventListener("click", () => {
      const top = tab.getBoundingClientRect().top;
      choose(tab.textContent);
      scrollBy({ top: tab.getBoundingClientRect().top - top, behavior: "instant" });
      localStorage.setItem("beyond-accuracy-language", tab.textContent);
    });
  }
  choose(localStorage.getItem("beyond-accuracy-language"));

  for (const toggle of all("a.sidebar-item-toggle, a.sidebar-item-text:not([href])")) {
    toggle.setAttribute("role", "button");
  }
  // These labels leave out the chapter number that the link shows.
  for (const link of all(".pagination-link")) link.removeAttribute("aria-label");
  // This bar repeats the menu button beside it.
  for (const bar of all(".quarto-secondary-nav a.flex-grow-1")) {
    for (const name of ["role", "aria-expanded", "aria-controls", "aria-label"]) bar.removeAttribute(name);
  }

  // A browser lets an exercise keep its work only on a page that comes from a server.
  for (const link of location.protocol === "file:" ? all("a.in-browser") : []) {
    const note = Object.assign(document.createElement("p"), { className: "needs-server", role: "status" });
    link.parentElement.after(note);
    link.addEventListener("click", (event) => {
      event.preventDefault();
      note.innerHTML = `This book was opened as files, and an exercise needs a web server. Use the published book, or
        download the notebook. If you have Python, you can run <code>python -m http.server</code> in the book's folder,
        and open <code>localhost:8000</code>.`;
    });
  }

  let closed = [];
  addEventListener("beforeprint", () => {
    closed = all("details:not([open])");
    closed.forEach((details) => (details.open = true));
  });
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)));
});
