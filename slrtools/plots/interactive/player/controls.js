// Widgets made of native inputs, which support keyboards, touch and screen readers.
// Each factory returns { element, update }; update(evaluate) displays the current state.

function createSlider(control, onInput) {
  const input = createHtml("input", {
    type: "range",
    min: 0,
    max: control.step_count,
    ariaLabel: control.label,
  });
  const label = createHtml("span", {}, control.label);
  const output = createHtml("span", { className: "value", ariaHidden: "true" });
  input.oninput = () => {
    const value = indexToValue(control, input.valueAsNumber);
    onInput({ [control.name]: value, ...control.extra_updates }, 90);
  };
  const text = control.value_text ?? { type: "Text", parts: [["", control.name]] };
  return {
    element: createHtml("label", { className: "slider" }, label, output, input),
    update(evaluate) {
      input.value = valueToIndex(control, evaluate(control.name));
      input.ariaValueText = output.textContent = evaluate(text);
    },
  };
}

function createRadioGroup(control, onInput) {
  const inputs = control.options.map((_, i) =>
    createHtml("input", {
      type: "radio",
      name: control.name,
      onchange: () => onInput({ [control.name]: i }, 450),
    }),
  );
  const options = inputs.map((input, i) =>
    createHtml("label", {}, input, createHtml("span", {}, control.options[i])),
  );
  const legend = createHtml("legend", {}, control.label);
  return {
    element: createHtml("fieldset", {}, legend, createHtml("div", {}, ...options)),
    update: (evaluate) => (inputs[evaluate(control.name)].checked = true),
  };
}

function createButton(spec, player) {
  const element = createHtml("button", { type: "button" }, spec.label);
  element.onclick = () => {
    if (spec.play_control) player.togglePlayback(spec.play_control);
    else if (spec.step_control) player.handleInput(player.getStepUpdate(spec.step_control), 450);
    else player.handleInput(spec.updates, 450);
  };
  return {
    element,
    update() {
      if (spec.play_control) element.textContent = player.playbackTimer ? "Pause" : spec.label;
    },
  };
}

function createReadout(spec) {
  const [output, bar] = [createHtml("span"), createHtml("i")];
  const meter = spec.fraction === undefined ? "" : createHtml("span", { className: "meter" }, bar);
  const label = createHtml("dt", {}, spec.label);
  const element = createHtml("div", {}, label, createHtml("dd", {}, output, meter));
  element.style.setProperty("--accent", `var(--${spec.color})`);
  return {
    element,
    update(evaluate) {
      output.textContent = evaluate(spec.text);
      bar.style.transform = `scaleX(${clamp(evaluate(spec.fraction) ?? 0, 0, 1)})`;
    },
  };
}

// An invisible copy of the longest message reserves its height, which prevents layout shifts.
function createMessage(spec) {
  const [output, spacer] = [createHtml("p"), createHtml("p", { className: "spacer" })];
  const preventFormulaBreaks = (text) =>
    text.replace(/ ([|=≤<>/]) /g, "\u00a0$1\u00a0").replaceAll("|", "|\u2060");
  return {
    element: createHtml("div", { className: "message" }, output, spacer),
    update(evaluate) {
      output.textContent = preventFormulaBreaks(evaluate(spec));
      spacer.textContent ||= `${preventFormulaBreaks(evaluate.formatLongest(spec))} 000,000`;
    },
  };
}
