package org.atoll.driver.internal.monitoring.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.atoll.driver.internal.events.LoggedEvent;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private final Timeline timeline = new Timeline();

    @Test
    void aLongJobKeepsABoundedEvenCurveWithBothEnds() {
        for (long i = 1; i <= 200_001; i += 2) {
            timeline.add(new LoggedEvent.Iteration(0, i, 1.0 / i));
            timeline.add(new LoggedEvent.Scaled(i, 2));
        }

        List<Long> iterations = timeline.curves().get(Timeline.OBJECTIVE).points().stream()
                .map(Curve.Point::iteration)
                .toList();
        assertThat(iterations).hasSizeBetween(Curve.MAX_POINTS / 2, Curve.MAX_POINTS + 1);
        assertThat(iterations).startsWith(1L, 129L, 257L).endsWith(200_001L).isSorted();
        assertThat(timeline.marks()).hasSize(Timeline.MAX_MARKS);
        assertThat(timeline.marks().get(Timeline.MAX_MARKS - 1).iteration()).isEqualTo(200_001);
    }

    @Test
    void aRestartIsMarkedAndWhatItHasUndoneIsKeptApart() {
        LoggedEvent restart = new LoggedEvent.DriverRunning(3, 2, "second");
        List.of(
                        new LoggedEvent.DriverRunning(0, 1, "first"),
                        new LoggedEvent.Iteration(1, 0, 9),
                        new LoggedEvent.Iteration(2, 1, 8),
                        new LoggedEvent.Iteration(2, 2, 5),
                        restart,
                        new LoggedEvent.Iteration(4, 0, 7),
                        new LoggedEvent.Iteration(5, 1, 6))
                .forEach(timeline::add);

        Curve.Drawn curve = timeline.curves().get(Timeline.OBJECTIVE);
        assertThat(curve.points()).extracting(Curve.Point::value).containsExactly(7.0, 6.0);
        assertThat(curve.lost()).extracting(Curve.Point::value).containsExactly(9.0, 8.0, 5.0);
        assertThat(timeline.marks()).containsExactly(new Timeline.Mark(2L, restart));
    }
}
