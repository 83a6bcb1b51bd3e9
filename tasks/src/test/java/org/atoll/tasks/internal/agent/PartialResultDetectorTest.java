package org.atoll.tasks.internal.agent;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.atoll.core.internal.protocol.ToTask;
import org.atoll.core.internal.spec.OperatorSpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A member of an all-reduce, whose group has the holders a and b at first. */
class PartialResultDetectorTest {
    private static final String GROUP = "G";
    private static final OperatorSpec SUM = new OperatorSpec("Sum", OperatorSpec.Kind.ALL_REDUCE, null, "C", "F");

    private final PartialResultDetector detector = new PartialResultDetector(IllegalStateException::new);

    @BeforeEach
    void start() {
        detector.add(new ToTask.Holders(GROUP, 0, List.of("a", "b"), false));
    }

    @Test
    void eachResultIsJudgedByTheHoldersOfItsOwnOperation() {
        detector.add(new ToTask.Holders(GROUP, 5, List.of("a", "c"), true));
        detector.receives(GROUP, 4, SUM, List.of("a", "b"));
        detector.receives(GROUP, 6, SUM, List.of("a", "c"));

        assertThatCode(() -> detector.requireNone("returned")).doesNotThrowAnyException();
    }

    @Test
    void theResultDuringWhichShardsMoveIsPartial() {
        detector.add(new ToTask.Holders(GROUP, 5, List.of("a", "b", "c"), true));
        detector.receives(GROUP, 5, SUM, List.of("a", "b", "c"));

        assertThatThrownBy(() -> detector.requireNone("returned")).hasMessageContaining("while shards moved");
    }

    @Test
    void aRoundWithoutABroadcastIsNeverKnownToBeRepeated() {
        detector.receives(GROUP, 0, SUM, List.of("a"));
        detector.askedForChanges();

        assertThatThrownBy(() -> detector.receives(GROUP, 1, SUM, List.of("a")))
                .hasMessageContaining("lacked the shards of b, but it went on to another round");
    }
}
