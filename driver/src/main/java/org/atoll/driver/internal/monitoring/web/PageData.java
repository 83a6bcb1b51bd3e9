package org.atoll.driver.internal.monitoring.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.events.LoggedEvent;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.monitoring.status.Curve;
import org.atoll.driver.internal.monitoring.status.JobStatus;
import org.atoll.driver.internal.monitoring.status.TaskStatus;
import org.atoll.driver.internal.monitoring.status.Timeline;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.driver.internal.spec.JobTitle;
import org.jspecify.annotations.Nullable;

/** What the page is given, as JSON. It never holds the page's own address, since that has the owner's key. */
public record PageData(JobTitle title, JobStatus status, Timeline timeline) {
    private static final String WITHHELD = "(withheld)";

    /** For the live page, with every message whole. */
    String forOwner() {
        return Json.write(fields(UnaryOperator.identity(), log -> null));
    }

    /** For YARN's tracking URL. Any message may quote the job's data, so none is shown. */
    String forTracking() {
        Map<String, @Nullable Object> data = fields(text -> text.isEmpty() ? text : WITHHELD, log -> null);
        data.put("title", title.withoutFolders());
        data.put("withheld", true);
        return Json.write(data);
    }

    /** For the report, which lies in the job's folder beside the logs. It alone has the job's result. */
    String forReport(JobFolder folder) {
        Map<String, @Nullable Object> data = fields(
                UnaryOperator.identity(),
                log -> log.isEmpty()
                        ? null
                        : folder.path().relativize(folder.logOf(log)).toString());
        Invocation invocation = folder.description().invocation();
        if (invocation != null) {
            data.put("command_line", Invocation.forShell(invocation.commandLine()));
        }
        data.put("sections", folder.sections());
        return Json.write(data);
    }

    private Map<String, @Nullable Object> fields(UnaryOperator<String> shown, Function<String, @Nullable String> logs) {
        Map<String, @Nullable Object> data = Json.fields(status);
        data.remove("page");
        data.put("title", title);
        data.put("message", shown.apply(status.message()));
        Map<String, @Nullable Object> reported = Json.fields(status.reported());
        reported.put(
                "warnings", status.reported().warnings().stream().map(shown).toList());
        data.put("reported", reported);
        data.put(
                "tasks",
                status.tasks().stream().map(task -> task(task, shown, logs)).toList());
        data.put(
                "marks",
                timeline.marks().stream().map(mark -> mark(mark, shown)).toList());
        data.put("stages", timeline.stages());

        Map<String, Curve.Drawn> curves = timeline.curves();
        data.put("curves", curves.entrySet().stream().map(PageData::curve).toList());
        List<Curve.Point> objective = Optional.ofNullable(curves.get(Timeline.OBJECTIVE))
                .map(Curve.Drawn::points)
                .orElse(List.of());
        data.put("iterations", iterations(objective));
        data.put("objectives", values(objective));
        return data;
    }

    private static Object task(TaskStatus task, UnaryOperator<String> shown, Function<String, @Nullable String> logs) {
        List<Object> attempts = new ArrayList<>();
        for (TaskStatus.Attempt attempt : task.attempts()) {
            Map<String, @Nullable Object> fields = Json.fields(attempt);
            fields.put("reason", shown.apply(attempt.reason()));
            fields.put("log", logs.apply(attempt.log()));
            attempts.add(fields);
        }
        Map<String, @Nullable Object> fields = Json.fields(task);
        fields.put("attempts", attempts);
        return fields;
    }

    private static Object mark(Timeline.Mark mark, UnaryOperator<String> shown) {
        Map<String, @Nullable Object> fields = Json.fields(mark.event());
        if (mark.event() instanceof LoggedEvent.TaskFailed failed) {
            // Bad input ends the job, whose own message then tells of it.
            fields.put("reason", shown.apply(failed.badInput() ? "Bad input" : failed.reason()));
        }
        fields.put("iteration", mark.iteration());
        return fields;
    }

    private static Object curve(Map.Entry<String, Curve.Drawn> named) {
        Curve.Drawn curve = named.getValue();
        Curve.Point last = curve.points().get(curve.points().size() - 1);
        long done = last.iteration() - curve.resumed().iteration();
        return Map.of(
                "name", named.getKey(),
                "points", List.of(iterations(curve.points()), values(curve.points())),
                "lost", List.of(iterations(curve.lost()), values(curve.lost())),
                "millis_per_iteration",
                        done == 0
                                ? 0.0
                                : (double) (last.time() - curve.resumed().time()) / done);
    }

    private static List<Long> iterations(List<Curve.Point> points) {
        return points.stream().map(Curve.Point::iteration).toList();
    }

    private static List<@Nullable Double> values(List<Curve.Point> points) {
        return points.stream()
                .map(point -> Double.isFinite(point.value()) ? point.value() : null)
                .toList();
    }
}
