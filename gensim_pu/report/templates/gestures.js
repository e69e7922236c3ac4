// The mouse, the wheel and fingers on the map. A plain wheel or an upward swipe scrolls the page.

// A click picks its word only after this many milliseconds, in case it begins a double-click.
const DOUBLE_CLICK = 400;

function listenToGestures(map, onPick) {
  const { frame } = map;
  byId("zoom-in").onclick = () => map.zoomBy(2);
  byId("zoom-out").onclick = () => map.zoomBy(0.5);
  byId("zoom-all").onclick = () => map.showAll();
  frame.ondblclick = (event) => map.zoomBy(2, event);
  // A pinch on a touchpad arrives as a wheel with Ctrl.
  frame.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    map.zoomBy(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 100, 0.4)), event);
  };
  frame.addEventListener("touchstart", (event) => event.touches.length > 1 && event.preventDefault(), { passive: false });

  const pointers = new Map();
  let dragged = false;
  let waitingPick;
  /** The middle of the pointers that are down, and the distance between them. */
  const grip = () => {
    const [first, second = first] = pointers.values();
    const spread = Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
    return { clientX: (first.clientX + second.clientX) / 2, clientY: (first.clientY + second.clientY) / 2, spread };
  };
  const rowAt = (event) => {
    const label = event.target.dataset.row;
    return label ? Number(label) : map.dotAt(event, event.pointerType === "touch" ? 16 : 7);
  };

  // Whatever the reader does next, a second click included, takes the place of a waiting pick.
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => clearTimeout(waitingPick), true);
  frame.onpointerdown = (event) => {
    if (event.isPrimary) pointers.clear();
    if (!event.button) pointers.set(event.pointerId, event);
    dragged = pointers.size > 1;
  };
  frame.onpointermove = (event) => {
    if (!event.buttons) return map.pointOut(rowAt(event));
    const last = pointers.get(event.pointerId);
    if (!last || (!dragged && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < 5)) return;
    dragged = true;
    frame.setPointerCapture(event.pointerId);
    const from = grip();
    pointers.set(event.pointerId, event);
    const to = grip();
    map.zoomBy(from.spread && to.spread ? to.spread / from.spread : 1, from, to);
  };
  frame.onpointerup = frame.onpointercancel = (event) => pointers.delete(event.pointerId);
  frame.onpointerleave = () => map.pointOut(undefined);
  frame.onclick = (event) => {
    const row = dragged || event.detail > 1 ? undefined : rowAt(event);
    if (row === undefined) return;
    map.pointOut(row);
    waitingPick = setTimeout(() => onPick(row), DOUBLE_CLICK);
  };
}
