// The map: dots on a canvas, under labels that are ordinary text, which the browser shapes.

class WordMap {
  static LABEL_HEIGHT = 18;
  static LABEL_LETTERS = 28;
  static MAX_ZOOM = 200;

  constructor(onPick) {
    this.frame = byId("viewport");
    this.pen = this.frame.querySelector("canvas").getContext("2d");
    this.view = { x: 0.5, y: 0.5, zoom: 1 };
    this.marked = [];
    this.labelWidths = new Map();
    this.grades = words.map((_, row) => gradeOf(row));
    // By count alone, function words would take the places of those that name a region.
    const claims = counts.map((count, row) => (1 + holding[row]) * Math.log1p(count));
    this.labelOrder = [...words.keys()].sort((a, b) => claims[b] - claims[a]);
    this.listen(onPick);
    new ResizeObserver(() => this.draw()).observe(this.frame);
  }

  /** Marks a word and its neighbours. With `approach`, also moves in on them. */
  mark(row, approach) {
    this.marked = [row, ...neighboursOf(row).map((neighbour) => neighbour.row)];
    if (!approach) return this.draw();
    const [x, y] = this.place(row);
    const distances = this.marked.map((other) => this.place(other)).map(([a, b]) => Math.hypot(a - x, b - y));
    const most = distances.sort((a, b) => a - b)[Math.floor(0.7 * distances.length)];
    this.moveTo(x, y, Math.min(24, 0.35 / most));
  }

  place(row) {
    return [numbers.place[2 * row] / 1e4, numbers.place[2 * row + 1] / 1e4];
  }

  /** Pixels for the whole width and height of the map, at this zoom. */
  span(zoom = this.view.zoom) {
    return [(this.frame.clientWidth - 60) * zoom, (this.frame.clientHeight - 44) * zoom];
  }

  moveTo(x, y, zoom) {
    const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
    zoom = clamp(zoom, 1, WordMap.MAX_ZOOM);
    const edge = 0.5 / zoom ** 2;
    this.view = { x: clamp(x, edge, 1 - edge), y: clamp(y, edge, 1 - edge), zoom };
    this.frame.classList.toggle("zoomed", zoom > 1);
    cancelAnimationFrame(this.pending);
    this.pending = requestAnimationFrame(() => this.draw());
  }

  /** The point under the pointer, or else the centre, stays where it is. */
  zoomBy(factor, pointer) {
    const { x, y, zoom } = this.view;
    const box = this.frame.getBoundingClientRect();
    const dx = pointer ? pointer.clientX - box.left - box.width / 2 : 0;
    const dy = pointer ? pointer.clientY - box.top - box.height / 2 : 0;
    const [across, down] = this.span();
    const shift = 1 - zoom / Math.min(zoom * factor, WordMap.MAX_ZOOM);
    this.moveTo(x + (shift * dx) / across, y + (shift * dy) / down, zoom * factor);
  }

  listen(onPick) {
    byId("zoom-in").onclick = () => this.zoomBy(2);
    byId("zoom-out").onclick = () => this.zoomBy(0.5);
    byId("zoom-all").onclick = () => this.moveTo(0.5, 0.5, 1);
    this.frame.ondblclick = (event) => this.zoomBy(2, event);
    // A plain wheel scrolls the page. A pinch on a touchpad arrives with Ctrl.
    this.frame.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 100, 0.4)), event);
    };
    let grip = null;
    this.frame.onpointerdown = ({ button, clientX, clientY, target }) => {
      grip = button ? null : { clientX, clientY, ...this.view, row: target.dataset.row };
    };
    this.frame.onpointermove = (event) => {
      if (!grip || !event.buttons) return;
      const [dx, dy] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
      if (!grip.dragged && Math.hypot(dx, dy) < 5) return;
      grip.dragged = true;
      this.frame.setPointerCapture(event.pointerId);
      const [across, down] = this.span();
      this.moveTo(grip.x - dx / across, grip.y - dy / down, grip.zoom);
    };
    this.frame.onpointerup = () => {
      if (grip?.row && !grip.dragged) onPick(Number(grip.row));
      grip = null;
    };
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const [across, down] = this.span();
    const visible = new Map();
    for (let row = 0; row < words.length; row++) {
      const x = (numbers.place[2 * row] / 1e4 - this.view.x) * across + width / 2;
      const y = (numbers.place[2 * row + 1] / 1e4 - this.view.y) * down + height / 2;
      if (x > 0 && x < width && y > 0 && y < height) visible.set(row, [x, y]);
    }
    Object.assign(this.pen.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.drawDots(visible);
    this.drawLabels(visible, width, height);
  }

  drawDots(visible) {
    const { pen } = this;
    const style = getComputedStyle(this.frame);
    const radius = Math.min(3, Math.max(1, 135 / Math.sqrt(visible.size)));
    const dot = ([x, y], size) => {
      if (size < 1.2) return pen.fillRect(x - size, y - size, 2 * size, 2 * size);
      pen.beginPath();
      pen.arc(x, y, size, 0, 2 * Math.PI);
      pen.fill();
    };
    pen.globalAlpha = 0.55;
    for (const name of ["untested", "unstable", "mixed", "stable"]) {
      pen.fillStyle = style.getPropertyValue(`--${name}`);
      const painted = new Set(); // A crowd of words on one spot needs one dot.
      visible.forEach((point, row) => {
        if (this.grades[row] !== name) return;
        const spot = Math.floor(point[0] / radius / 2) * 4096 + Math.floor(point[1] / radius / 2);
        if (!painted.has(spot)) dot(point, radius);
        painted.add(spot);
      });
    }
    pen.globalAlpha = 1;
    pen.fillStyle = style.getPropertyValue("--chosen");
    for (const row of this.marked) if (visible.has(row)) dot(visible.get(row), 3.5);
  }

  /** The marked words first, then the common and stable ones, each where it hides no earlier one. */
  drawLabels(visible, width, height) {
    const tall = WordMap.LABEL_HEIGHT;
    const style = getComputedStyle(byId("labels"));
    this.pen.font = `${style.fontSize} ${style.fontFamily}`;
    const margin = visible.size > 400 ? 7 : 0;
    const boxes = [];
    const labels = [];
    const candidates = new Set(this.marked.filter((row) => visible.has(row)));
    for (const row of this.labelOrder) if (visible.has(row) && candidates.add(row).size >= 2000) break;
    for (const row of candidates) {
      const letters = [...words[row]];
      const text = letters.length > WordMap.LABEL_LETTERS ? `${letters.slice(0, WordMap.LABEL_LETTERS).join("")}…` : words[row];
      if (!this.labelWidths.has(row)) this.labelWidths.set(row, this.pen.measureText(text).width);
      const half = this.labelWidths.get(row) / 2 + 5;
      const rank = this.marked.indexOf(row);
      const [dotX, dotY] = visible.get(row);
      const gap = rank < 0 ? margin : 0;
      const isFree = ([x, top]) =>
        x >= half && x + half <= width && top >= 0 && top + tall <= height &&
        boxes.every((box) => Math.abs(box.x - x) >= box.half + half + gap || Math.abs(box.top - top) >= tall + gap);
      const inside = Math.min(Math.max(dotX, half), width - half);
      const spots = [
        [inside, dotY - tall - 3],
        [inside, dotY + 3],
        [dotX + half + 3, dotY - tall / 2],
        [dotX - half - 3, dotY - tall / 2],
      ];
      const spot = spots.slice(0, gap ? 1 : 4).find(isFree);
      if (!spot) continue;
      const [x, top] = spot;
      boxes.push({ x, top, half });
      const label = element("bdi", { className: rank < 0 ? "" : rank ? "near" : "chosen" }, text);
      Object.assign(label.style, { left: `${x}px`, top: `${top}px` });
      label.dataset.row = row;
      labels.push(label);
    }
    byId("labels").replaceChildren(...labels);
  }
}
