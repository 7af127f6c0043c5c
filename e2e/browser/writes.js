// Opens each write on the page of /docs in turn, and keeps count in window.writes.
(async () => {
  const pause = () => new Promise((resume) => setTimeout(resume));
  const blocks = document.querySelectorAll(".opblock:not(.opblock-get, .opblock-head)");
  const writes = (window.writes = { count: blocks.length, opened: 0, failed: [], slowest: 0 });
  document.getElementById("spec").hidden = true; // laying out the whole list at each step would take most of the time
  for (const block of blocks) {
    const began = performance.now();
    block.querySelector(".opblock-summary-control").click();
    while (block.isConnected && !block.querySelector(".responses-wrapper, .fallback")) await pause();
    await pause(); // in which the form fills itself in
    const isWhole = block.querySelector(".execute") || block.closest(".webhooks"); // a webhook is only read
    if (!block.isConnected || block.querySelector(".fallback") || !isWhole) writes.failed.push(block.id);
    writes.slowest = Math.max(writes.slowest, performance.now() - began);
    block.querySelector(".opblock-summary-control").click();
    writes.opened++;
  }
  document.getElementById("spec").hidden = false;
})();
