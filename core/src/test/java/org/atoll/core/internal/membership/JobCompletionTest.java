package org.atoll.core.internal.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.atoll.core.internal.protocol.ToDriver;
import org.junit.jupiter.api.Test;

class JobCompletionTest {
    private static final String SECOND = "SlaveTask-1";

    @Test
    void aJobWhoseOnlyMemberDiesAfterItWasScaledAwayIsNotOver() {
        Harness harness = Harness.peers(2, false).running(2);
        harness.kill("SlaveTask-0");
        harness.say(SECOND, new ToDriver.Rejoin(1));
        harness.pass(Harness.TIMEOUTS.replacementMillis() + 1000);
        assertThat(harness.views(SECOND, StrictViews.NAME)).containsExactly(List.of(SECOND));

        harness.tell(new Event.Scale(1));
        harness.kill(SECOND);

        assertThat(harness.outcome()).isEqualTo("running");
    }
}
