
// The objective by iteration, with failures and resizes marked. Drag to zoom, and double-click to see all again.

const curve = {plot: null, marks: [], objectives: [], style: '', zoomed: false};

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** A converging curve soon looks flat. Its distance from its lowest value, on a log scale, shows the rest. */
function gaps(objectives) {
  const lowest = Math.min(...objectives.filter(value => value !== null));
  return objectives.map(value => value !== null && value > lowest ? value - lowest : null);
}

function drawMarks(plot) {
  const {ctx, bbox} = plot;
  const ratio = devicePixelRatio;
  const rowEnds = [-Infinity, -Infinity, -Infinity];
  ctx.save();
  ctx.font = `600 ${12 * ratio}px system-ui, "Liberation Sans", sans-serif`;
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
    const left = x + width > bbox.left + bbox.width ? x - width : x;
    const row = rowEnds.findIndex(end => end <= left);
    if (row >= 0) {
      rowEnds[row] = left + width;
      ctx.fillText(label, left + 5 * ratio, bbox.top + (3 + 16 * row) * ratio);
    }
  }
  ctx.restore();
}

function showReadout(plot) {
  const index = plot.cursor.idx;
  byId('readout').textContent =
    index == null ? '' : `${precise(curve.objectives[index])} at iteration ${whole(plot.data[0][index])}`;
}

function newPlot(logarithmic, size) {
  const axis = {stroke: colour('muted'), grid: {stroke: colour('line'), width: 1}, ticks: {show: false}};
  const tick = value => logarithmic ? value.toExponential(0) : String(Number(value.toPrecision(7)));
  const steps = Array.from({length: 16}, (_, power) => [1, 2, 5].map(step => step * 10 ** power)).flat();
  return new uPlot({
    ...size,
    legend: {show: false},
    cursor: {y: false},
    scales: {x: {time: false}, y: {distr: logarithmic ? 3 : 1}},
    axes: [
      {...axis, incrs: steps, size: 24, label: 'Iteration', labelSize: 18, labelFont: '12px system-ui'},
      {
        ...axis,
        size: 72,
        grid: {...axis.grid, filter: (_, splits) => splits.map(value => isDrawn(value, logarithmic) ? value : null)},
        values: (_, splits) => splits.map(value => isDrawn(value, logarithmic) ? tick(value) : ''),
      },
    ],
    series: [{}, {stroke: colour('accent'), width: 2, points: {size: 5, fill: colour('accent')}}],
    hooks: {draw: [drawMarks], setCursor: [showReadout], setSelect: [() => curve.zoomed = true]},
  }, [[], []], byId('curve'));
}

const isDrawn = (value, logarithmic) => value !== null && (!logarithmic || value.toExponential(0).startsWith('1e'));

function showCurve(job) {
  byId('curve-card').hidden = job.iterations.length === 0;
  if (job.iterations.length === 0) {
    return;
  }
  const logarithmic = byId('scale').value === 'gap';
  const size = {width: byId('curve').clientWidth, height: byId('curve').clientHeight};
  const style = [logarithmic, size.width, colour('accent')].join();
  if (style !== curve.style) {
    curve.plot?.destroy();
    Object.assign(curve, {plot: newPlot(logarithmic, size), style, zoomed: false});
    curve.plot.over.addEventListener('dblclick', () => curve.zoomed = false);
  }
  curve.marks = job.marks.filter(mark => mark.iteration !== null);
  curve.objectives = job.objectives;
  curve.plot.setData([job.iterations, logarithmic ? gaps(job.objectives) : job.objectives], !curve.zoomed);
  if (curve.zoomed) {
    curve.plot.redraw();
  }
  fill(byId('curve'), {role: 'img', 'aria-label': `The objective up to iteration ${job.iterations.at(-1)}`}, []);
}
