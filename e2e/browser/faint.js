// Evaluates to the page's visible texts whose contrast is under 4.5 to 1 (WCAG 2.2, 1.4.3), one for each pair of colours.
(() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (v) => (v <= 10 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (element) => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);

  const samples = new Map();
  for (const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() === "" || !parentElement.checkVisibility()) continue;
    const layers = [...behind(parentElement).filter((colour) => colour !== "rgba(0, 0, 0, 0)"), getComputedStyle(parentElement).color];
    samples.set(layers.join(), { layers, text: `<${parentElement.localName} class="${parentElement.className}">${data.slice(0, 40)}` });
  }
  return [...samples.values()].flatMap(({ layers, text }) => {
    const [dark, light] = [luminance(layers.slice(0, -1)), luminance(layers)].sort((a, b) => a - b);
    const ratio = (light + 0.05) / (dark + 0.05);
    return ratio < 4.5 ? [`${text}: ${ratio.toFixed(1)}`] : [];
  });
})();
