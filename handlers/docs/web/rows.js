// Draws a closed operation only once. Swagger UI would draw every one again at each change, even at each key press.

export const rowsPlugin = ({ React, getSystem }) => {
  const h = React.createElement;
  const container = () => getSystem().getComponent("OperationContainer");

  // A row does not watch the store, since its list does. So it works out the props that the store would give it.
  function withStore(own) {
    const props = { ...getSystem(), ...own, getComponent };
    return { ...props, ...container().prototype.mapStateToProps(null, props) };
  }

  const Drawn = React.memo((own) => h(container(), withStore(own)), (before, now) => !before.isShown && !now.isShown);

  const Row = (own) => {
    const id = React.useMemo(() => withStore(own).operationId, []);
    return h(Drawn, { ...own, isShown: getSystem().layoutSelectors.isShown(["operations", own.tag, id], false) });
  };

  const Prose = React.memo((props) => h(getSystem().getComponent("Markdown"), props));
  const Nothing = () => null;

  // Swagger UI's own would each watch the store, in every row and every heading.
  const standIns = {
    OperationContainer: Row, Markdown: Prose, JumpToPath: Nothing, CopyToClipboardBtn: Nothing, authorizeOperationBtn: Nothing,
  };
  const getComponent = (name, ...rest) => standIns[name] ?? getSystem().getComponent(name, ...rest);

  return { wrapComponents: { operations: (List) => (props) => h(List, { ...props, getComponent }) } };
};
