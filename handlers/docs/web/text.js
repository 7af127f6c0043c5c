// Shows the descriptions of the user's spec as text.

// Swagger UI would render the HTML in a description, and load its images. So what starts either is put out of the
// way of its Markdown, and back in the text that comes out.
const standIns = [[/</g, "\uE000", "<"], [/!(?=\[)/g, "\uE001", "!"]];

export const textPlugin = ({ React }) => ({
  wrapComponents: {
    Markdown: (Markdown) => (props) => {
      const box = React.useRef();
      React.useLayoutEffect(() => {
        for (const texts = document.createTreeWalker(box.current, NodeFilter.SHOW_TEXT); texts.nextNode();) {
          texts.currentNode.data = standIns.reduce((text, [, standIn, real]) => text.replaceAll(standIn, real), texts.currentNode.data);
        }
      });
      const source = standIns.reduce((text, [start, standIn]) => text.replace(start, standIn), typeof props.source === "string" ? props.source : "");
      return React.createElement("div", { ref: box }, React.createElement(Markdown, { ...props, source }));
    },
  },
});
