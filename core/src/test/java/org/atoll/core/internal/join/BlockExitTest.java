package org.atoll.core.internal.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.atoll.core.internal.join.BlockExit.EXCEPTION;
import static org.atoll.core.internal.join.BlockExit.NORMAL;
import static org.atoll.core.internal.join.BlockExit.UNKNOWN;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlockExitTest {
    private final List<BlockExit> exits = new ArrayList<>();

    @Test
    void everyNormalWayOutIsKnown() {
        assertThat(leaveEachWay()).isEqualTo(2.5);
        assertThat(exits).containsExactly(NORMAL, NORMAL, NORMAL, NORMAL);
    }

    @Test
    void anExceptionIsKnownToEveryResourceThatItPasses() {
        assertThatThrownBy(() -> {
                    try (Resource outer = open();
                            Resource inner = open()) {
                        outer.use(false);
                        inner.use(true);
                    }
                })
                .hasMessage("made up");
        assertThat(exits).containsExactly(EXCEPTION, EXCEPTION);
    }

    @Test
    void anExceptionThatTheBlockCatchesIsNoneOfItsEnd() {
        try (Resource outer = open()) {
            try (Resource inner = open()) {
                inner.use(true);
            } catch (IllegalStateException e) {
                outer.use(false);
            }
        }
        assertThat(exits).containsExactly(EXCEPTION, NORMAL);
    }

    @Test
    void anyOtherCallIsUnknown() {
        Resource resource = open();
        try (Resource other = open()) {
            other.use(false);
            resource.close();
        } finally {
            if (resource != null) {
                resource.close();
            }
        }
        assertThat(exits).containsExactly(UNKNOWN, NORMAL, UNKNOWN);
    }

    private double leaveEachWay() {
        for (long round = 0; round < 3_000_000_000L; round++) {
            try (Resource resource = open()) {
                if (round == 1) {
                    continue;
                } else if (round == 2) {
                    break;
                }
                resource.use(false);
            }
        }
        try (Resource resource = open()) {
            return resource.use(false);
        }
    }

    private Resource open() {
        return new Resource();
    }

    private final class Resource implements AutoCloseable {
        double use(boolean fails) {
            if (fails) {
                throw new IllegalStateException("made up");
            }
            return 2.5;
        }

        @Override
        public void close() {
            exits.add(BlockExit.ofCaller());
        }
    }
}
