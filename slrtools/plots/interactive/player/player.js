// Builds a figure in a shadow tree, which isolates it from the page's styles and other figures.

// Interpolates linearly between two nested structures of numbers, for t from 0 to 1.
function interpolate(from, to, t) {
  if (typeof to === "number") return typeof from === "number" ? from + (to - from) * t : to;
  if (Array.isArray(to)) return to.map((item, i) => interpolate(getItem(from, i), item, t));
  if (!to) return to;
  return Object.fromEntries(
    Object.keys(to).map((key) => [key, interpolate(from[key], to[key], t)]),
  );
}

class Player {
  constructor(scene) {
    this.scene = scene;
    this.controls = Object.fromEntries(scene.controls.map((control) => [control.name, control]));
    this.state = Object.fromEntries(scene.controls.map(({ name, initial }) => [name, initial]));
    this.panels = scene.panels.map((spec) => new Panel(spec, (values) => this.handleDrag(values)));

    const onInput = (updates, durationMs) => this.handleInput(updates, durationMs);
    const factories = { Slider: createSlider, ChoiceControl: createRadioGroup };
    const inputs = scene.controls
      .filter((control) => factories[control.type])
      .map((control) => factories[control.type](control, onInput));
    const buttons = scene.buttons.map((spec) => createButton(spec, this));
    const reset = createButton({ label: "Reset", updates: { ...this.state } }, this);
    const readouts = scene.readouts.map(createReadout);
    const message = createMessage(scene.message);
    this.widgets = [...inputs, ...buttons, ...readouts, message];
    this.liveRegion = createHtml("p", { className: "visually-hidden", role: "status" });

    const createGroup = (tag, className, widgets, properties) =>
      createHtml(tag, { className, ...properties }, ...widgets.map((widget) => widget.element));
    const legendEntries = scene.panels
      .flatMap((panel) => panel.elements)
      .filter((spec) => spec.label)
      .map(createLegendEntry);
    this.element = createHtml(
      "div",
      { className: "figure", role: "group", ariaLabel: scene.title },
      createHtml("div", { className: "heading" }, createHtml("p", {}, scene.title), reset.element),
      createHtml("p", { className: "prompt", id: "prompt" }, scene.prompt),
      createHtml("div", { className: "legend", ariaHidden: "true" }, ...legendEntries),
      createGroup("div", `panels count-${this.panels.length}`, this.panels, {
        role: "img",
        ariaLabel: scene.description,
      }),
      createGroup("div", "controls", inputs),
      createGroup("div", "buttons", buttons),
      createGroup("dl", "readouts", readouts),
      message.element,
      this.liveRegion,
    );
    this.element.setAttribute("aria-describedby", "prompt");
    // The page cannot detect a focused slider in the shadow tree, and may navigate on an arrow key.
    this.element.addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow")) event.stopPropagation();
    });
  }

  // Applies `updates` to the control state, and animates the panels for durationMs.
  setState(updates, durationMs) {
    Object.assign(this.state, updates);
    this.evaluate = createEvaluator(this.scene, this.state);
    for (const widget of this.widgets) widget.update(this.evaluate);

    const from = this.geometries;
    const to = this.panels.map((panel) => panel.computeGeometry(this.evaluate));
    const isAnimated = durationMs && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const startTime = performance.now();
    const drawFrame = () => {
      const t = isAnimated ? Math.min(1, (performance.now() - startTime) / durationMs) : 1;
      this.geometries = t < 1 ? interpolate(from, to, 1 - (1 - t) ** 3) : to;
      this.draw();
      if (t < 1) this.frameRequest = requestAnimationFrame(drawFrame);
    };
    cancelAnimationFrame(this.frameRequest);
    drawFrame();
  }

  draw() {
    this.panels.forEach((panel, i) => panel.draw(this.geometries[i], this.evaluate));
  }

  // Any input stops playback. The announcement for screen readers is debounced.
  handleInput(updates, durationMs) {
    this.playbackTimer = clearInterval(this.playbackTimer);
    this.setState(updates, durationMs);
    clearTimeout(this.announcementTimer);
    const announce = () => (this.liveRegion.textContent = this.evaluate(this.scene.message));
    this.announcementTimer = setTimeout(announce, 500);
  }

  // Snaps each [name, value] pair in `values` to the grid of the named slider.
  handleDrag(values) {
    const snapped = values.map(([name, value]) => {
      const control = this.controls[name];
      const index = clamp(valueToIndex(control, value), 0, control.step_count);
      return [name, indexToValue(control, index)];
    });
    this.handleInput(Object.fromEntries(snapped), this.scene.formula ? 0 : 60);
  }

  // Returns the update that increments the control `name`, wrapping around after its last value.
  getStepUpdate(name) {
    const control = this.controls[name];
    const index = (valueToIndex(control, this.state[name]) + 1) % (control.step_count + 1);
    return { [name]: indexToValue(control, index) };
  }

  togglePlayback(name) {
    if (this.playbackTimer) return this.handleInput({}, 0);
    const control = this.controls[name];
    const advance = () => {
      const updates = this.getStepUpdate(name);
      const isLastStep = valueToIndex(control, updates[name]) === control.step_count;
      if (isLastStep) this.handleInput(updates, 90);
      else this.setState(updates, 90);
    };
    this.playbackTimer = setInterval(advance, 140);
    advance();
  }
}

// The children of `host` are the static image and its text, which the slot displays in print.
function mountPlayer(host, scene, css) {
  const player = new Player(scene);
  player.setState({}, 0);
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  root.replaceChildren(createHtml("style", {}, css), player.element, createHtml("slot"));
  player.draw();
  const resizeObserver = new ResizeObserver(() => player.draw());
  for (const panel of player.panels) resizeObserver.observe(panel.plot);
}
