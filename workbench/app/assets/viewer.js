// The page viewer. Everything that it reports is in the page's own pixels or pen units.

const TOOLS = {
  move: ["Move", "Drag to move, scroll to zoom."],
  select: ["Select", "Click a word; Shift-click to add more. Drag to move, scroll to zoom."],
  split: ["Split", "Click inside a word, where it should be cut in two."],
  redraw: ["Redraw", "Drag a box around the ink of one word."],
  crop: ["Crop", "Drag a box around the writing to examine."],
  mask: ["Mask", "Drag a box over print, a stamp or other marks, to leave them out."],
  keep: ["Keep", "Drag a box over handwriting that the machine left out."],
  part: ["Part", "Drag a box around writing that is to be examined by itself."],
  copies: ["Words", "Click a word to see its copies. Drag to move, scroll to zoom."],
  clip: ["Clip", "Drag a box around writing, to put it in the chart."],
  note: ["Observe", "Drag a box around the place that your observation is about."],
  lift: ["Overlay", "Drag a box around ink, to lay it over the other page."],
  ruler: ["Ruler", "Drag from one point to another."],
};
const BOX_TOOLS = ["redraw", "crop", "mask", "keep", "part", "clip", "note", "lift"];
const CLICK_SLACK = 4; // screen pixels that a click may wander
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": "in", "=": "in", "-": "out", 0: "writing" };

// The examiner's place on each page outlives a redraw and a change of screen.
const views = (globalThis.workbenchViews ??= new Map());

// An area is a box along the page's axes, or four corners.
const corners = (area) =>
  area[0].length ? area : [[0, 1], [2, 1], [2, 3], [0, 3]].map(([x, y]) => [area[x], area[y]]);
const outline = (area) => `M${corners(area).join("L")}Z`;
const spanning = (...points) => {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
};
const mapped = ([left, top, right, bottom], matrix) =>
  spanning(
    ...[left, right].flatMap((x) => [top, bottom].map((y) => matrix.transformPoint({ x, y }))),
  );

const toolButton = (tool) =>
  assign(make("button", { title: TOOLS[tool][1] }, TOOLS[tool][0]), { "data-tool": tool });

class Viewer {
  constructor(root) {
    this.part = (name) => root.querySelector(`.${name}`);
    this.stage = this.part("stage");
    this.fingers = new Map();
    this.stage.onpointerdown = (event) => this.press(event);
    this.stage.onpointermove = (event) => this.drag(event);
    this.stage.onpointerup = (event) => this.release(event);
    this.stage.onpointercancel = (event) => this.forget(event);
    this.stage.onkeydown = (event) => this.type(event);
    this.stage.onwheel = (event) => {
      event.preventDefault();
      const lines = event.deltaMode ? 30 : 1;
      this.zoomBy(Math.exp(-event.deltaY * lines * (event.ctrlKey ? 0.01 : 0.002)), this.at(event));
    };
    this.part("zoom").onclick = (event) => this.zoom(event.target.dataset.zoom);
    this.part("tools").onclick = (event) => this.choose(event.target.dataset.tool ?? this.tool);
    new ResizeObserver(() => this.place()).observe(this.stage);
  }

  show(component, data = component.data) {
    const before = this.data;
    this.part("viewer").classList.toggle("low", Boolean(data.low));
    Object.assign(this, { component, data, turn: new DOMMatrix([...data.turn, 0, 0]) });
    const [x, y, right, bottom] = data.page;
    const sheet = { x, y, width: right - x, height: bottom - y };
    assign(this.part("paper"), sheet);
    assign(this.part("scan"), sheet).style.display = data.scan ? "" : "none";
    if (data.scan && data.scan !== before?.scan) assign(this.part("scan"), { href: data.scan });
    assign(this.part("strokes"), { d: data.strokes ?? "" });
    assign(this.part("outside"), { d: data.crop ? outline(data.page) + outline(data.crop) : "" });
    for (const kind of ["masks", "keeps"])
      this.part(kind).replaceChildren(...data[kind].map((a) => shape("path", { d: outline(a) })));
    const tint = ({ colour }) =>
      colour === null ? "" : `--hand: ${data.colours[colour % data.colours.length]}`;
    this.part("words").replaceChildren(
      ...data.words.map((word, row) =>
        shape("path", { d: outline(word.box), "data-row": row, style: tint(word) }),
      ),
    );
    this.part("tags").replaceChildren(
      ...data.words.map((word) =>
        Object.assign(shape("text", { class: word.state, style: tint(word) }), {
          textContent: word.tag,
        }),
      ),
    );
    this.part("zoom").lastElementChild.hidden = !data.scan;
    if (data.round !== before?.round) this.selected = data.selected;
    if (data.id !== before?.id) this.offerTools();
    this.paintWords();
    this.place();
  }

  offerTools() {
    this.part("tools").replaceChildren(...this.data.tools.map(toolButton));
    this.choose(this.data.tools[0]);
  }

  choose(tool) {
    this.tool = this.stage.dataset.tool = tool;
    for (const button of this.part("tools").children)
      button.ariaPressed = button.dataset.tool === tool;
    assign(this.part("draft"), { d: "" });
    this.say(TOOLS[tool][1]);
  }

  say(text, reading = false) {
    Object.assign(this.part("hint"), { textContent: text }).classList.toggle("reading", reading);
  }

  isSelected(word) {
    return this.selected.some((box) => `${box}` === `${word.box}`);
  }

  paintWords() {
    const { words } = this.data;
    const clusters = words.filter((word) => this.isSelected(word)).map((word) => word.cluster);
    words.forEach((word, row) => {
      const kin = word.cluster !== null && clusters.includes(word.cluster);
      const mark = this.isSelected(word) ? "selected" : kin ? "kin" : "";
      assign(this.part("words").children[row], { class: `${word.state} ${mark}` });
    });
  }

  // A view is a point of the page that lies mid-stage, and a magnification.
  get view() {
    return views.get(this.data.id) ?? this.fitted(this.data.writing);
  }

  fitted(box) {
    const [left, top, right, bottom] = mapped(box, this.turn);
    const { width, height } = this.stage.getBoundingClientRect();
    const zoom = 0.94 * Math.min(width / (right - left), height / (bottom - top));
    return { x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2, zoom };
  }

  look(view) {
    views.set(this.data.id, view);
    this.place();
  }

  place() {
    const { width, height } = this.stage.getBoundingClientRect();
    if (!this.data || !width) return;
    const { x, y, zoom } = this.view;
    const centred = new DOMMatrix().translate(width / 2, height / 2);
    this.matrix = centred.scale(zoom).multiply(this.turn).translate(-x, -y);
    assign(this.part("page"), { transform: this.matrix });
    const pen = Math.min(Math.max((zoom * this.data.letterSize) / 14, 0.8), 3);
    assign(this.part("strokes"), { "stroke-width": pen });
    this.part("scan").classList.toggle("close", zoom * devicePixelRatio > 3);
    this.data.words.forEach((word, row) => {
      const [left, top, right] = mapped(word.box, this.matrix);
      const fits = word.colour !== null || right - left > Math.min(4.5 * word.tag.length, 60);
      assign(this.part("tags").children[row], { x: left + 1, y: top - 2, opacity: +fits });
    });
    const perUnit = zoom * (this.data.unitsPerMm ?? 1);
    const power = 10 ** Math.floor(Math.log10(110 / perUnit));
    const length = power * [5, 2, 1].find((step) => step * power * perUnit <= 110.01);
    this.part("length").textContent = `${+length.toPrecision(1)} ${this.data.unit}`;
    this.part("rule").style.width = `${length * perUnit}px`;
  }

  zoom(how) {
    if (how === "writing" || how === "page") this.look(this.fitted(this.data[how]));
    else if (how === "native") this.look({ ...this.view, zoom: 1 / devicePixelRatio });
    else if (how) this.zoomBy(how === "in" ? 1.5 : 1 / 1.5, this.view);
  }

  zoomBy(factor, about) {
    const { x, y, zoom } = this.view;
    const whole = this.fitted(this.data.page).zoom;
    const next = Math.min(Math.max(zoom * factor, whole / 2), whole * 200);
    const toward = (from, to) => to + ((from - to) * zoom) / next;
    this.look({ x: toward(x, about.x), y: toward(y, about.y), zoom: next });
  }

  moveBy(right, down) {
    const { x, y, zoom } = this.view;
    const step = this.turn.inverse().transformPoint({ x: right / zoom, y: down / zoom });
    this.look({ x: x - step.x, y: y - step.y, zoom });
  }

  at(event) {
    const { left, top } = this.stage.getBoundingClientRect();
    return this.matrix.inverse().transformPoint({ x: event.x - left, y: event.y - top });
  }

  press(event) {
    if (event.pointerType === "touch") {
      if (this.held?.first.pointerType === "pen") return; // a palm, resting beside the pen
      this.fingers.set(event.pointerId, event);
    }
    const pans = event.button !== 0 || ![...BOX_TOOLS, "ruler"].includes(this.tool);
    this.held = { first: event, last: event, from: this.at(event), pans, moved: false };
    this.stage.setPointerCapture(event.pointerId);
    if (this.fingers.size > 1 && event.pointerType === "touch") {
      this.held = null;
      assign(this.part("draft"), { d: "" });
    }
  }

  // Two fingers move and zoom, whatever the tool.
  pinch(event) {
    const before = this.fingers.get(event.pointerId);
    this.fingers.set(event.pointerId, event);
    const other = [...this.fingers.values()].find((finger) => finger !== event);
    if (!other || this.held) return;
    const apart = (finger) => Math.hypot(finger.x - other.x, finger.y - other.y) || 1;
    this.moveBy((event.x - before.x) / 2, (event.y - before.y) / 2);
    const middle = { x: (event.x + other.x) / 2, y: (event.y + other.y) / 2 };
    this.zoomBy(apart(event) / apart(before), this.at(middle));
  }

  // Returns what this pointer was doing, if anything.
  forget(event) {
    const held = this.held?.first.pointerId === event.pointerId ? this.held : null;
    this.fingers.delete(event.pointerId);
    if (held) this.held = null;
    return held;
  }

  drag(event) {
    const { held } = this;
    if (this.fingers.has(event.pointerId)) this.pinch(event);
    if (held?.first.pointerId !== event.pointerId) return;
    held.moved ||= Math.hypot(event.x - held.first.x, event.y - held.first.y) > CLICK_SLACK;
    if (!held.moved) return;
    const [from, to] = [held.from, this.at(event)];
    if (held.pans) this.moveBy(event.x - held.last.x, event.y - held.last.y);
    else if (this.tool === "ruler") this.measure(from, to);
    else assign(this.part("draft"), { d: outline(this.dragged(from, to)) });
    held.last = event;
  }

  // The box is level on the screen, and so aslant on a page that is shown at an odd angle.
  dragged(from, to) {
    return Math.abs(this.turn.a * this.turn.b) < 1e-9 ? spanning(from, to) : this.level(from, to);
  }

  // The corners of a dragged box, clockwise from the top left as it is shown.
  level(from, to) {
    const level = spanning(...[from, to].map((point) => this.turn.transformPoint(point)));
    const back = this.turn.inverse();
    return corners(level).map(([x, y]) => back.transformPoint({ x, y })).map(({ x, y }) => [x, y]);
  }

  measure(from, to) {
    assign(this.part("draft"), { d: `M${from.x} ${from.y}L${to.x} ${to.y}` });
    const { x, y } = this.turn.transformPoint({ x: to.x - from.x, y: to.y - from.y });
    const length = Math.hypot(x, y) / (this.data.unitsPerMm ?? 1);
    const angle = ((Math.atan2(-y, x) * 180) / Math.PI + 360) % 180;
    const level = angle > 90 ? 180 - angle : angle;
    const lean = `${(90 - level).toFixed(1)}° ${angle > 90 ? "left" : "right"} of upright`;
    this.say(`${length.toFixed(1)} ${this.data.unit} · ${level.toFixed(1)}° from level · ${lean}`, true);
  }

  release(event) {
    const [held, tool] = [this.forget(event), this.tool];
    if (!held || event.button !== 0) return;
    const [from, to] = [held.from, this.at(event)];
    const report = (more) => this.report({ tool, ...more });
    if (!held.moved) {
      const word = this.wordAt(to);
      if (tool === "select") this.select(word, event.shiftKey || event.ctrlKey || event.metaKey);
      if (tool === "split" && word) report({ box: word.box, at: [to.x, to.y] });
      if (tool === "copies" && word) report({ box: word.box });
    } else if (tool === "ruler") {
      report({ length: Math.hypot(to.x - from.x, to.y - from.y) });
    } else if (!held.pans) {
      report({ area: this.dragged(from, to) });
      assign(this.part("draft"), { d: "" });
    }
  }

  report(gesture) {
    this.component.setTriggerValue("gesture", gesture);
  }

  // Boxes overlap, and a small word may lie inside a large one's.
  wordAt({ x, y }) {
    const area = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
    const under = ({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3];
    const open = this.data.words.filter((word) => !["aside", "noted"].includes(word.state));
    return open.filter(under).sort((a, b) => area(a) - area(b))[0];
  }

  select(word, adding) {
    const others = adding ? this.selected.filter((box) => `${box}` !== `${word?.box}`) : [];
    this.selected = !word || (adding && this.isSelected(word)) ? others : [...others, word.box];
    this.component.setStateValue("selection", { round: this.data.round, boxes: this.selected });
    this.paintWords();
  }

  type(event) {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.moveBy(...ARROWS[event.key].map((step) => 60 * step));
    else if (event.key in ZOOM_KEYS) this.zoom(ZOOM_KEYS[event.key]);
    else if (event.key === "Escape") {
      this.held = null;
      this.choose(this.data.tools[0]);
      if (this.selected.length) this.select(undefined, false);
    } else return;
    event.preventDefault();
  }
}
