// Evaluates a scene's values for one state of its controls. Mirrors Evaluator in values.py.

// A scalar is broadcast: it has the same value at every index.
const getItem = (value, i) => (Array.isArray(value) ? value[i] : value);
const getBroadcastLength = (values) =>
  Math.max(1, ...values.filter(Array.isArray).map((array) => array.length));
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

function formatNumber(number, decimals) {
  const options = {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
    useGrouping: "min2",
    roundingMode: "halfEven",
  };
  return number.toLocaleString("en-US", options).replace("-", "−");
}

function valueToIndex(control, value) {
  if (control.type !== "Slider") return value;
  return Math.round(((value - control.low) / (control.high - control.low)) * control.step_count);
}

function indexToValue(control, index) {
  if (control.type !== "Slider") return index;
  return control.low + (index * (control.high - control.low)) / control.step_count;
}

function createEvaluator(scene, state) {
  const { formula, decimals } = scene;
  const namedValues = {
    ...scene.values,
    ...state,
    ...(formula && formulas[formula.name](formula.data, state)),
  };
  const controlIndices = Object.fromEntries(
    scene.controls.map((control) => [control.name, valueToIndex(control, state[control.name])]),
  );

  function formatField(name) {
    const value = name === null ? "" : evaluate(name);
    return typeof value === "string" ? value : formatNumber(value, decimals[name] ?? 0);
  }

  function evaluate(value) {
    if (typeof value === "string") return evaluate(namedValues[value]);
    switch (value?.type) {
      case "Frames": {
        const indices = value.indices.map((key) =>
          typeof key === "string" ? controlIndices[key] : evaluate(key),
        );
        return evaluate(indices.reduce((frame, i) => frame[i], evaluate(value.frames)));
      }
      case "Sum": {
        const terms = value.terms.map(evaluate);
        const addTerms = (_, i) => terms.reduce((total, term) => total + getItem(term, i), 0);
        return terms.some(Array.isArray)
          ? Array.from({ length: getBroadcastLength(terms) }, addTerms)
          : addTerms();
      }
      case "BinIndex":
        return value.edges.filter((edge) => evaluate(value.number) > edge).length;
      case "Text":
        return value.parts.map(([literal, name]) => literal + formatField(name)).join("");
      default:
        return value;
    }
  }

  // Returns the longest alternative of `text`, formatted with the current numbers.
  function formatLongest(text) {
    if (text.type === "Frames")
      return text.frames.map(formatLongest).reduce((a, b) => (b.length > a.length ? b : a));
    const isText = (name) => name !== null && typeof evaluate(name) === "string";
    const formatPart = ([literal, name]) =>
      literal + (isText(name) ? formatLongest(namedValues[name]) : formatField(name));
    return text.parts.map(formatPart).join("");
  }

  return Object.assign(evaluate, { formatLongest });
}
