// The only statistics computed in the browser, for figures with too many states to store as frames.
// Each function has a reference implementation that uses slrtools, and the tests compare the two.
// Names in snake_case are those of the scene, which is defined in Python.

const sum = (terms) => terms.reduce((total, term) => total + term, 0);
const mean = (values) => sum(values) / values.length;
const sumSquaredErrors = (y, fitted) => sum(y.map((yi, i) => (yi - fitted[i]) ** 2));

const formulas = {
  // Compares the line through (handle_x[0], left) and (handle_x[1], right) with least squares.
  computeCandidateLine({ x, y, handle_x, x_limits, optimal_slope, min_ss, sxx }, { left, right }) {
    const slope = (right - left) / (handle_x[1] - handle_x[0]);
    const intercept = left - slope * handle_x[0];
    const predict = (xi) => intercept + slope * xi;
    const fitted = x.map(predict);
    const ss = sumSquaredErrors(y, fitted);
    const mean_offset = mean(fitted) - mean(y);
    const slope_offset = slope - optimal_slope;
    return {
      intercept,
      slope,
      fitted,
      line: x_limits.map(predict),
      ss,
      excess_percent: (100 * (ss - min_ss)) / min_ss,
      ss_ratio: min_ss / ss,
      mean_offset,
      slope_offset,
      term_difference: x.length * mean_offset ** 2 - sxx * slope_offset ** 2,
    };
  },

  // Fits the data with one additional point, and computes that point's leverage and influence.
  computeExtendedFit(data, { point_x, point_y }) {
    const x = [...data.x, point_x];
    const y = [...data.y, point_y];
    const n = x.length;
    const [xMean, yMean] = [mean(x), mean(y)];
    const sxx = sum(x.map((xi) => (xi - xMean) ** 2));
    const slope = sum(x.map((xi, i) => (xi - xMean) * (y[i] - yMean))) / sxx;
    const predict = (xi) => yMean + slope * (xi - xMean);
    const s2 = sumSquaredErrors(y, x.map(predict)) / (n - 2);
    const leverage = 1 / n + (point_x - xMean) ** 2 / sxx;
    const standardized = (point_y - predict(point_x)) / Math.sqrt(s2 * (1 - leverage));
    return {
      slope,
      line: data.x_limits.map(predict),
      fitted: predict(point_x),
      leverage,
      studentized: standardized * Math.sqrt((n - 3) / (n - 2 - standardized ** 2)),
      cooks_distance: (standardized ** 2 * leverage) / (2 * (1 - leverage)),
    };
  },

  // Computes the normal log-likelihood, and its slice along the parameter at parameter_index.
  computeLikelihood(
    { x, y, x_limits, grids, maximum, y_span, density_scale },
    { height, slope, sigma, parameter_index },
  ) {
    const xMean = mean(x);
    const computeMeans = (h, b, xValues = x) => xValues.map((xi) => h + b * (xi - xMean));
    const computeLogDensities = (h, b, s) =>
      computeMeans(h, b).map(
        (mu, i) => -Math.log(s * Math.sqrt(2 * Math.PI)) - ((y[i] - mu) / s) ** 2 / 2,
      );
    const parameters = [height, slope, sigma];
    const logDensities = computeLogDensities(...parameters);
    const log_likelihood = sum(logDensities);
    const deficit = maximum - log_likelihood;
    return {
      intercept: height - slope * xMean,
      fitted: computeMeans(height, slope),
      line: computeMeans(height, slope, x_limits),
      bar_end: logDensities.map((logDensity, i) => x[i] + density_scale * Math.exp(logDensity)),
      log_likelihood,
      deficit,
      y_min: maximum - Math.max(y_span, 1.3 * deficit),
      percent: 100 * Math.exp(-deficit),
      likelihood_ratio: Math.exp(-deficit),
      slice: grids[parameter_index].map((value) =>
        sum(computeLogDensities(...parameters.with(parameter_index, value))),
      ),
    };
  },
};
