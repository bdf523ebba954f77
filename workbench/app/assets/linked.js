// Several viewers at one scale, with a piece of one page that can be laid over another.

const COLUMN_GAP = 6;

class Pane extends Viewer {
  constructor(root, desk) {
    super(root);
    Object.assign(this, { root, desk });
  }

  // The desk has the magnification, in screen pixels to a unit that all the panes share.
  get view() {
    const zoom = this.desk.zoom / this.desk.unitOf(this);
    return { ...(views.get(this.data.id) ?? this.start(zoom)), zoom };
  }

  // The first line at the top of the stage, and its first word at the left if the lines are cut.
  start(zoom) {
    const [left, top, right, bottom] = mapped(this.data.writing, this.turn);
    const { width, height } = this.stage.getBoundingClientRect();
    const x = Math.min((left + right) / 2, left + width / zoom / 2);
    const y = Math.min((top + bottom) / 2, top + height / zoom / 2);
    const middle = this.turn.inverse().transformPoint({ x, y });
    return { x: middle.x, y: middle.y };
  }

  look({ x, y, zoom }) {
    for (const pane of this.desk.panes) views.set(pane.data.id, pane.view);
    views.set(this.data.id, { x, y });
    this.desk.magnify(zoom * this.desk.unitOf(this));
  }

  moveBy(right, down) {
    for (const pane of this.desk.together.checked ? this.desk.panes : [this])
      Viewer.prototype.moveBy.call(pane, right, down);
  }

  offerTools() {}

  say(text, reading) {
    this.desk.say(text, reading);
  }

  place() {
    if (!this.desk.zoom) return;
    super.place();
    if (this.desk.overlay?.on === this) this.desk.overlay.place();
  }

  press(event) {
    const { overlay } = this.desk;
    const grabs = overlay?.on === this && overlay.group.contains(event.target);
    super.press(event);
    if (this.held && grabs && event.button === 0) this.held.overlay = overlay;
  }

  drag(event) {
    const { held } = this;
    if (!held?.overlay || held.first.pointerId !== event.pointerId) return super.drag(event);
    held.overlay.moveBy(event.x - held.last.x, event.y - held.last.y);
    held.last = event;
  }

  release(event) {
    if (this.held?.overlay) return this.forget(event);
    if (this.tool === "lift" && this.held && !this.held.moved) this.desk.overlay?.put(this, this.at(event));
    super.release(event);
  }

  dragged(from, to) {
    return this.level(from, to);
  }

  report(gesture) {
    if (gesture.tool === "lift") this.desk.lift(this, gesture.area);
    else if (gesture.tool !== "ruler") super.report({ ...gesture, at: this.data.at });
  }

  type(event) {
    const { overlay } = this.desk;
    if (event.key === "Escape") this.desk.choose(this.desk.data.tools[0]);
    else if (overlay && this.tool === "lift" && event.key in ARROWS)
      overlay.moveBy(...ARROWS[event.key].map((step) => -step));
    else return super.type(event);
    event.preventDefault();
  }
}

// The real ink of a box on one page. It stays when the pane that it came from turns to another.
class Overlay {
  constructor(desk, from, area) {
    const { name, turn, letterSize, unitsPerMm } = from.data;
    Object.assign(this, { desk, data: { name, letterSize, unitsPerMm } });
    const [[left, top], , [right, bottom]] = area;
    this.upright = new DOMMatrix([...turn, 0, 0]).translate(-(left + right) / 2, -(top + bottom) / 2);
    const cut = shape("clipPath", { id: "lifted" });
    cut.append(shape("path", { d: outline(area) }));
    this.ink = shape("g", { "clip-path": "url(#lifted)" });
    this.ink.append(from.part("scan").cloneNode(), from.part("strokes").cloneNode());
    const tint = shape("filter", { id: "tint", "color-interpolation-filters": "sRGB" });
    const pale = "0.2 0.4 0.4 0 0"; // dark ink turns red, and paper stays as light as it was
    tint.append(shape("feColorMatrix", { values: `0.1 0.1 0.1 0 0.8 ${pale} ${pale} 0 0 0 1 0` }));
    this.group = shape("g", { class: "overlay" });
    this.group.append(cut, tint, this.ink, shape("path", { class: "frame", d: outline(area) }));
  }

  put(pane, at) {
    Object.assign(this, { on: pane, at });
    pane.stage.append(this.group);
    this.place();
  }

  moveBy(right, down) {
    const { x, y } = this.on.matrix.transformPoint(this.at);
    this.put(this.on, this.on.matrix.inverse().transformPoint({ x: x + right, y: y + down }));
  }

  place() {
    const { turn, fade, size, tint } = this.desk.controls;
    const { x, y } = this.on.matrix.transformPoint(this.at);
    const zoom = ((size.value / 100) * this.desk.zoom) / this.desk.unitOf(this);
    const placed = new DOMMatrix().translate(x, y).rotate(+turn.value).scale(zoom);
    assign(this.group, { transform: placed.multiply(this.upright) });
    assign(this.ink, { opacity: fade.value / 100, filter: tint.checked ? "url(#tint)" : "none" });
    const pen = this.on.part("strokes").getAttribute("stroke-width");
    assign(this.ink.lastChild, { "stroke-width": pen });
  }
}

class Component {
  constructor(root) {
    this.template = root.querySelector(".viewer");
    this.panes = [];
    const check = (checked, onchange) => make("input", { type: "checkbox", checked, onchange });
    const labelled = (input, text, title = "") => make("label", { title }, input, text);
    this.together = check(true);
    this.trueScale = check(true, () => this.rescale());
    this.tools = make("div", { role: "group", ariaLabel: "Tools" });
    this.tools.onclick = (event) => this.choose(event.target.dataset.tool ?? this.tool);
    this.hint = make("span", { className: "hint", role: "status" });
    this.basis = make("span", { className: "basis" });
    this.row = make("div", { className: "panes" });
    const zoomBy = (factor) => () => this.panes[0].zoomBy(factor, this.panes[0].view);
    const options = make(
      "div",
      { className: "options" },
      labelled(this.together, "Move together"),
      labelled(this.trueScale, "True scale", "Otherwise the pages are shown at one size of writing"),
      make(
        "div",
        {},
        sign("−", "Zoom out", zoomBy(1 / 1.5)),
        sign("+", "Zoom in", zoomBy(1.5)),
        button("Fit", () => this.fit()),
      ),
    );
    this.overlayBar = this.makeOverlayBar(check, labelled);
    root.replaceChildren(
      make(
        "div",
        { className: "desk" },
        make("div", { className: "bar" }, this.tools, options),
        this.row,
        this.overlayBar,
        make("div", { className: "bar status" }, this.hint, this.basis),
      ),
    );
    new ResizeObserver(() => this.data && !this.zoom && this.fit()).observe(this.row);
  }

  makeOverlayBar(check, labelled) {
    const place = () => this.overlay?.place();
    this.controls = { tint: check(true, place) };
    const slider = (name, text, unit, min, max, step, defaultValue) => {
      const limits = { min, max, step, defaultValue };
      const range = make("input", { type: "range", ariaLabel: text, ...limits });
      const typed = make("input", { type: "number", ariaLabel: `${text}, exactly`, ...limits });
      range.oninput = () => ((typed.value = range.value), place());
      typed.oninput = () => ((range.value = typed.value), place());
      this.controls[name] = range;
      return make("label", {}, text, range, typed, unit);
    };
    return make(
      "form",
      { className: "bar lifted", hidden: true, onsubmit: (event) => event.preventDefault() },
      slider("turn", "Turn", "°", -180, 180, 0.1, 0),
      slider("fade", "Opacity", "%", 0, 100, 1, 70),
      slider("size", "Size", "%", 25, 400, 0.5, 100),
      labelled(this.controls.tint, "In red"),
      button("Remove the overlay", () => this.drop(), { type: "button" }),
    );
  }

  show(component) {
    const [before, data] = [this.data, (this.data = component.data)];
    if (before?.id !== data.id) {
      this.drop();
      this.zoom = views.get(data.id);
      this.tools.replaceChildren(...data.tools.map(toolButton));
      this.tool = data.tools[0];
    }
    while (this.panes.length > data.panes.length) this.panes.pop().root.remove();
    while (this.panes.length < data.panes.length) {
      const root = make("div", { className: "pane" }, this.template.cloneNode(true));
      this.row.append(root);
      this.panes.push(new Pane(root, this));
    }
    const scaled = data.panes.every((pane) => pane.unitsPerMm);
    if (before?.trueScale !== data.trueScale || !scaled) this.trueScale.checked = data.trueScale;
    this.trueScale.disabled = !scaled;
    const [zoom, lay] = [this.zoom, this.overlay?.on.data.id];
    this.zoom = null; // no pane is placed until all have their pages
    this.panes.forEach((pane, place) => pane.show(component, data.panes[place]));
    this.zoom = zoom;
    const { overlay } = this;
    if (overlay && this.trueScale.checked && !overlay.data.unitsPerMm) this.drop();
    else if (overlay && !this.panes.includes(overlay.on)) this.drop();
    else if (overlay && overlay.on.data.id !== lay) overlay.at = overlay.on.view;
    this.choose(this.tool);
    if (!zoom) this.fit();
    if (data.visit !== views.get(`${data.id}/visit`)) this.visit();
    this.rescale();
  }

  // Bring into view in each pane the place that the app asks for.
  visit() {
    views.set(`${this.data.id}/visit`, this.data.visit);
    this.rescale();
    for (const { data, matrix, stage } of this.panes.filter((pane) => pane.data.focus && pane.matrix)) {
      const focus = { x: data.focus[0], y: data.focus[1] };
      const { x, y } = matrix.transformPoint(focus);
      const seen = (at, length) => (at > 25 && at < length - 25 ? length / 2 : at);
      const middle = { x: seen(x, stage.clientWidth), y: seen(y, stage.clientHeight) };
      const to = matrix.inverse().transformPoint(middle);
      views.set(data.id, { x: to.x, y: to.y });
    }
  }

  unitOf({ data }) {
    return this.trueScale.checked ? data.unitsPerMm : data.letterSize / this.data.usualHeight;
  }

  rescale() {
    const known = !this.trueScale.disabled;
    this.basis.textContent = this.trueScale.checked
      ? "One true scale"
      : `One size of writing${known ? "" : ": a scale is not known"}`;
    if (this.zoom) this.magnify(this.zoom);
  }

  magnify(zoom) {
    views.set(this.data.id, (this.zoom = zoom));
    for (const pane of this.panes) pane.place();
  }

  // The widest writing fills its pane.
  fit() {
    const room = this.row.clientWidth / this.panes.length - COLUMN_GAP;
    if (room <= 0) return;
    const zooms = this.panes.map((pane) => {
      const [left, top, right, bottom] = mapped(pane.data.writing, pane.turn);
      views.delete(pane.data.id);
      const tallest = (4 * pane.stage.clientHeight) / (bottom - top);
      return Math.min((0.98 * room) / (right - left), tallest) * this.unitOf(pane);
    });
    this.magnify(Math.min(...zooms));
  }

  choose(tool) {
    this.tool = tool;
    for (const each of this.tools.children) each.ariaPressed = each.dataset.tool === tool;
    for (const pane of this.panes) pane.choose(tool);
    if (tool === "copies" && this.data.found) this.say(this.data.found, true);
    if (tool === "lift" && this.overlay)
      this.say(`From ${this.overlay.data.name}. Drag it, or use the arrow keys; click a page to put it there.`);
  }

  say(text, reading = false) {
    Object.assign(this.hint, { textContent: text }).classList.toggle("reading", reading);
  }

  lift(from, area) {
    this.drop();
    const other = this.panes.find((pane) => pane !== from);
    this.overlay = new Overlay(this, from, area);
    this.overlayBar.reset();
    this.controls.tint.checked = true;
    this.overlayBar.hidden = false;
    this.overlay.put(other, other.view);
    this.choose("lift");
  }

  drop() {
    this.overlay?.group.remove();
    this.overlay = null;
    this.overlayBar.hidden = true;
  }
}
