
// One series by iteration, with failures and resizes marked. Drag to zoom; the arrow keys read its values.

/** A shorter drag is a click that has slipped. */
const MIN_DRAG_PIXELS = 12;

/** The height of the strip above the plot that names the stages. */
const STAGE_PIXELS = 20;

/** The least space between the labels of two stages. */
const STAGE_GAP_PIXELS = 8;

/** The keys hold the cursor at the iteration `held`, until the mouse takes it. */
const curve = {plot: null, name: null, marks: [], stages: [], values: [], style: '', zoomed: false, held: null};

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const canvasFont = weight => `${weight} ${12 * devicePixelRatio}px system-ui, "Liberation Sans", sans-serif`;

const axisStyle = () => ({stroke: colour('muted'), grid: {stroke: colour('line'), width: 1}, ticks: {show: false}});

function drawMarks(plot) {
  const {ctx, bbox} = plot;
  const ratio = devicePixelRatio;
  const rowEnds = [-Infinity, -Infinity, -Infinity];
  const labels = [];
  ctx.save();
  ctx.font = canvasFont(600);
  ctx.textAlign = 'left';
  ctx.textBaseline = 'top';
  ctx.lineWidth = ratio;
  ctx.setLineDash([4 * ratio, 3 * ratio]);
  for (const mark of curve.marks) {
    const x = plot.valToPos(mark.iteration, 'x', true);
    if (x < bbox.left - 1 || x > bbox.left + bbox.width + 1) {
      continue;
    }
    const {tone, label} = describe(mark);
    ctx.strokeStyle = ctx.fillStyle = colour(tone === 'failed' ? 'bad' : 'change');
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    // A label takes the first row with room. Without one it is left out; the list below has it.
    const width = ctx.measureText(label).width + 10 * ratio;
    const left = Math.max(bbox.left, x + width > bbox.left + bbox.width ? x - width : x);
    const row = rowEnds.findIndex(end => end <= left);
    if (row >= 0 && width <= bbox.width) {
      rowEnds[row] = left + width;
      labels.push({label, colour: ctx.fillStyle, left: left + 3 * ratio, top: bbox.top + 17 * row * ratio, width});
    }
  }
  // After all the lines, so that none strikes a label through.
  for (const each of labels) {
    ctx.fillStyle = colour('card');
    ctx.fillRect(each.left, each.top, each.width - 6 * ratio, 16 * ratio);
    ctx.fillStyle = each.colour;
    ctx.fillText(each.label, each.left + 2 * ratio, each.top + 2 * ratio);
  }
  ctx.restore();
}

/** Shades every other stage, and labels each with as much of its name as it has room for. */
function drawStages(plot) {
  const {ctx, bbox} = plot;
  const ratio = devicePixelRatio;
  const edge = iteration =>
    Math.max(bbox.left, Math.min(bbox.left + bbox.width, plot.valToPos(iteration - 0.5, 'x', true)));
  ctx.save();
  ctx.font = canvasFont(400);
  ctx.textBaseline = 'middle';
  curve.stages.forEach(({iteration, name}, at) => {
    const left = edge(iteration);
    const width = edge(curve.stages[at + 1]?.iteration ?? Number.MAX_SAFE_INTEGER) - left;
    const {heading, detail} = stageParts(name);
    const fits = text => text && ctx.measureText(text).width + STAGE_GAP_PIXELS * ratio < width;
    const label = [name, heading, /\d+/.exec(heading)?.[0]].find(fits);
    ctx.fillStyle = colour('muted');
    ctx.globalAlpha = at % 2 === 0 ? 0 : 0.09;
    ctx.fillRect(left, bbox.top, width, bbox.height);
    ctx.globalAlpha = 1;
    ctx.textAlign = 'center';
    ctx.fillText(label ?? '', left + width / 2, bbox.top - STAGE_PIXELS * ratio / 2);
    if (label !== name && width >= 22 * ratio) {
      ctx.textAlign = 'right';
      ctx.setTransform(0, -1, 1, 0, left + width / 2, bbox.top + 4 * ratio);
      ctx.fillText(detail, 0, 0, bbox.height - 8 * ratio);
      ctx.resetTransform();
    }
  });
  ctx.restore();
}

/** Returns the indices of the values in view. */
function visible() {
  const {min, max} = curve.plot.scales.x;
  return curve.plot.data[0].flatMap((iteration, index) =>
    curve.values[index] !== undefined && (!curve.zoomed || (iteration >= min && iteration <= max)) ? index : []);
}

/** Returns which of those the cursor is at. Thinning or a zoom may have taken its own, and then it is the nearest. */
function cursorAmong(indices) {
  const iterations = curve.plot.data[0];
  const wanted = curve.held ?? iterations[curve.plot.cursor.idx] ?? iterations.at(-1);
  const distances = indices.map(index => Math.abs(iterations[index] - wanted));
  return distances.indexOf(Math.min(...distances));
}

function showReadout(index) {
  const value = curve.values[index];
  const iteration = curve.plot.data[0][index];
  const stage = curve.stages.findLast(each => each.iteration <= iteration);
  const text = value === undefined ? '' : `${precise(value)} at iteration ${whole(iteration)}`;
  byId('readout').textContent = text && stage ? `${text}. ${stage.name}` : text;
}

/** Moves the cursor to where its iteration now is, since uPlot keeps only its pixel. */
function holdCursor() {
  if (curve.held === null) {
    return;
  }
  const indices = visible();
  const index = indices[cursorAmong(indices)];
  curve.plot.setCursor({left: index === undefined ? -10 : curve.plot.valToPos(curve.plot.data[0][index], 'x'), top: 0});
  showReadout(index);
}

function readByKey(event) {
  const indices = visible();
  const from = cursorAmong(indices);
  const page = Math.ceil(indices.length / 20);
  const to = own({
    ArrowLeft: from - 1, ArrowRight: from + 1, PageUp: from - page, PageDown: from + page, Home: 0, End: Infinity,
  }, event.key);
  if (event.key === 'Escape') {
    setZoomed(false);
  } else if (to !== null && indices.length > 0) {
    event.preventDefault();
    curve.held = curve.plot.data[0][indices[Math.max(0, Math.min(indices.length - 1, to))]];
    holdCursor();
  }
}

function setZoomed(zoomed) {
  curve.zoomed = zoomed;
  byId('unzoom').hidden = !zoomed;
  if (!zoomed) {
    curve.plot.setData(curve.plot.data);
  }
}

function newPlot(logarithmic, size) {
  const axis = axisStyle();
  const tick = value => logarithmic ? brief(10 ** value, 3) : brief(value);
  const steps = Array.from({length: 16}, (_, power) => [1, 2, 5].map(step => step * 10 ** power)).flat();
  const dashed = name => ({stroke: colour(name), width: 1.5, dash: [5, 4], points: {show: false}});
  const plot = new uPlot({
    ...size,
    padding: [STAGE_PIXELS, null, null, null],
    legend: {show: false},
    cursor: {y: false, drag: {dist: MIN_DRAG_PIXELS}},
    scales: {x: {time: false}},
    axes: [
      {
        ...axis, incrs: steps, size: 24, label: 'Iteration', labelSize: 18, labelFont: '12px system-ui',
        // Room for the longest number, so that the numbers never run into each other.
        space: (_, __, ___, last) => Math.max(50, 20 + 7 * whole(Math.round(last)).length),
      },
      {...axis, ...logarithmic && {incrs: [0.001, 0.01, 0.1, ...steps]}, size: 72, values: (_, at) => at.map(tick)},
    ],
    series: [
      {},
      {stroke: colour('accent'), width: 2, points: {size: 5, fill: colour('accent')}},
      dashed('muted'),
      dashed('good'),
    ],
    hooks: {
      drawAxes: [drawStages],
      draw: [drawMarks, holdCursor],
      setCursor: [({cursor}) => curve.held === null && showReadout(cursor.idx)],
      setSelect: [({select}) => select.width > 0 && setZoomed(true)],
    },
  }, [[], [], [], []], byId('curve'));
  plot.over.addEventListener('dblclick', () => setZoomed(false));
  plot.over.addEventListener('pointermove', () => curve.held = null);
  return plot;
}

/** Returns the iterations, the values, and the values that a restart has undone. */
function align({points, lost}) {
  const iterations = [...new Set([...points[0], ...lost[0]])].sort((a, b) => a - b);
  return [iterations, ...[points, lost].map(([at, values]) => {
    const byIteration = new Map(at.map((iteration, index) => [iteration, values[index]]));
    return iterations.map(iteration => byIteration.get(iteration));
  })];
}

function showCurve(job) {
  byId('curve-card').hidden = job.curves.length === 0;
  update(byId('series'), job.curves.map(({name}) => html('option', {value: name}, labelOf(job, name))));
  const chosen = job.curves.find(({name}) => name === byId('series').value);
  if (!chosen) {
    return;
  }
  const target = own(job.reported.targets, chosen.name);
  if (chosen.name !== curve.name) {
    // A series with a positive target usually has many digits to go.
    byId('scale').value = target > 0 ? 'log' : 'linear';
  }
  const logarithmic = byId('scale').value === 'log';
  const size = {width: byId('curve').clientWidth, height: byId('curve').clientHeight};
  const style = [chosen.name, logarithmic, size.width, colour('accent')].join();
  if (style !== curve.style) {
    curve.plot?.destroy();
    Object.assign(curve, {plot: newPlot(logarithmic, size), name: chosen.name, style});
    setZoomed(false);
  }
  const [iterations, values, lost] = align(chosen);
  const scaled = value => !logarithmic || value == null ? value : value > 0 ? Math.log10(value) : null;
  Object.assign(curve, {values, stages: job.stages, marks: job.marks.filter(mark => mark.iteration !== null)});
  const lines = [values, lost, iterations.map(() => target)].map(line => line.map(scaled));
  curve.plot.setData([iterations, ...lines], !curve.zoomed);
  if (curve.zoomed) {
    curve.plot.redraw();
  }
  byId('legend').textContent = [
    chosen.lost[0].length > 0 && 'Before the restart: dashed, in grey.',
    target !== null && `Target, ${brief(target)}: dashed, in green.`,
  ].filter(Boolean).join(' ');
  fill(byId('curve'), {'aria-label': `${labelOf(job, chosen.name)} by iteration. The arrow keys read its values.`}, []);
}

byId('curve').addEventListener('keydown', readByKey);
byId('unzoom').addEventListener('click', () => setZoomed(false));
