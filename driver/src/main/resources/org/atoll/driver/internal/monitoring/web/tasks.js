
// A row for each task, with its earlier attempts below it.

const SHOWN_ATTEMPTS = 4;
const SHOWN_TASKS = 50;

const names = tasks => tasks.length > 1 ? `${tasks[0]} +${tasks.length - 1}` : tasks[0];

function activity(task) {
  const cell = (text, title = '') => html('td', {class: 'now', title}, text);
  if (task.silent) {
    return cell(html('span', {class: 'toned'}, `no heartbeat for ${duration(task.silent_millis)}`));
  }
  if (task.waiting === null) {
    return cell(task.state === 'running' ? 'computing' : '');
  }
  const {operation, group, millis, awaited, held_up_by: causes} = task.waiting;
  const whom = causes.length > 0 ? causes : awaited;
  const since = millis >= 1000 ? `, ${duration(millis)}` : '';
  const text = (whom.length > 0 ? `waits for ${names(whom)}` : 'waits') + since;
  const details = `In ${operation} of ${group}\nNeeds next: ${awaited.join(', ')}\nHeld up by: ${causes.join(', ')}`;
  return cell(html('span', {class: 'muted'}, text), details);
}

function share(task) {
  const running = task.computing_millis + task.waiting_millis;
  const title = `Computing ${duration(task.computing_millis)}, waiting ${duration(task.waiting_millis)}`;
  const fraction = task.computing_millis / running;
  return html('td', {title}, running > 0 && html('span', {class: 'share'}, bar(fraction), percent(fraction)));
}

function taskRow(task) {
  const {host, pid} = task.attempts.at(-1);
  const number = (heading, text, title = '') => html('td', {class: 'number', title, 'data-heading': heading}, text);
  const counters = Object.entries(task.counters).map(([name, value]) => `${name}: ${whole(value)}`);
  return html('tr', {class: condition(task), 'data-task': task.task},
    html('td', {title: counters.join('\n')}, html('b', {}, task.task)),
    html('td', {}, pill(condition(task))),
    number('Attempt', task.attempt),
    html('td', {}, host, pid > 0 && html('span', {class: 'muted'}, ` pid ${pid}`)),
    number('Iteration', whole(task.iteration), `${percent(task.progress)} done`),
    share(task),
    activity(task),
    number('Sent', bytes(task.bytes_sent)),
    number('Received', bytes(task.bytes_received)),
    number('Heap', bytes(task.heap_used_bytes), `of ${bytes(task.heap_max_bytes)}`),
    number('Shards', task.shards.length || '', task.shards.join(', ')));
}

/** Only the report has a log's path, which is relative to the job's folder. */
function logOf(job, task, attempt) {
  return [
    html('code', {}, `atoll logs ${job.job} ${task.task}`),
    ...attempt.log ? [' ', html('a', {href: attempt.log.split('/').map(encodeURIComponent).join('/')}, 'Its log')] : [],
  ];
}

function attemptRows(job, task) {
  const row = (tone, ...text) => html('tr', {class: `attempt ${tone}`},
    html('td', {colspan: 11, class: 'prose'}, html('div', {class: 'reason'}, text)));
  const ended = task.attempts.filter(each => each.state === 'failed' || each.attempt < task.attempt);
  const hidden = ended.length - SHOWN_ATTEMPTS;
  return [
    ...hidden > 0 ? [row('stopped', counted(hidden, 'earlier attempt'))] : [],
    ...ended.slice(-SHOWN_ATTEMPTS).map(each => row(each.state,
      html('span', {class: 'toned'}, `Attempt ${each.attempt} ${each.state}`), ` on ${each.host}: ${each.reason}  `,
      ...each.state === 'failed' ? logOf(job, task, each) : [])),
  ];
}

/** Returns the tasks that match the filter; of many, those that need a look come first. */
function chosenTasks(job) {
  const wanted = byId('filter').value.trim().toLowerCase();
  const urgency = task => ['failed', 'silent', 'slow'].includes(condition(task)) ? 2 : Number(task.attempt > 1);
  const matching = job.tasks.filter(task =>
    `${task.task} ${task.attempts.at(-1).host} ${condition(task)}`.toLowerCase().includes(wanted));
  return matching.length > SHOWN_TASKS ? matching.sort((a, b) => urgency(b) - urgency(a)) : matching;
}

function showTasks(job) {
  byId('tasks-card').hidden = job.tasks.length === 0;
  byId('finder').hidden = job.tasks.length <= SHOWN_TASKS;
  const counts = new Map();
  job.tasks.map(condition).forEach(state => counts.set(state, (counts.get(state) ?? 0) + 1));
  const chosen = chosenTasks(job);
  byId('tally').textContent = [...counts].map(([state, count]) => `${whole(count)} ${state}`).join(', ')
    + (chosen.length > SHOWN_TASKS ? `. Showing ${SHOWN_TASKS} of ${whole(chosen.length)}, any in trouble first` : '');
  update(byId('tasks'), chosen.slice(0, SHOWN_TASKS).flatMap(task => [taskRow(task), ...attemptRows(job, task)]));
}
