// Opens each write on the page of /docs, and leaves in window.writes how many there were and which failed.
(async () => {
  const until = async (holds) => {
    do await new Promise((resume) => setTimeout(resume, 5));
    while (!holds());
  };
  const blocks = document.querySelectorAll(".opblock:not(.opblock-get, .opblock-head)");
  const writes = Array.from(blocks, (block) => [block.id, block.querySelector("[data-path]").dataset.path]);
  const search = document.getElementById("search");
  const failed = [];
  for (const [id, path] of writes) {
    const part = (selector) => document.getElementById(id)?.querySelector(selector);
    search.value = path; // with the other operations on the page, each step takes far longer
    search.dispatchEvent(new Event("input"));
    await until(() => part(".opblock-summary-control"));
    part(".opblock-summary-control").click();
    await until(() => part(".responses-wrapper, .fallback"));
    await until(() => true);
    if (part(".fallback") || !part(".execute")) failed.push(id);
    part(".opblock-summary-control")?.click();
    window.opened = (window.opened ?? 0) + 1;
  }
  window.writes = { count: writes.length, failed };
})(), true
