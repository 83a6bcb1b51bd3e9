package org.atoll.driver.internal.runtime.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContainerExitTest {
    @ParameterizedTest
    @ValueSource(ints = {-104, -103, 3})
    void aLackOfMemoryGivesTheRemedyAndIsNotHeldAgainstTheNode(int status) {
        ContainerExit exit = new ContainerExit(status, "");

        assertThat(exit.explain("; raise --memory")).contains(" memory").endsWith("; raise --memory");
        assertThat(exit.mayBeTheNodesFault()).isFalse();
    }

    @Test
    void aTasksOwnExitStatusIsNotTakenForALackOfMemoryOrASignal() {
        String tail = "Last 4096 bytes of evaluator.stderr :\n";

        assertThat(new ContainerExit(3, tail + "bye").explain("; raise")).isEqualTo("its process exited with status 3");
        assertThat(new ContainerExit(255, tail).explain("; raise")).isEqualTo("its process exited with status 255");
        assertThat(new ContainerExit(3, tail + "Terminating due to java.lang.OutOfMemoryError").explain("; raise"))
                .isEqualTo("it ran out of memory; raise");
    }

    @Test
    void aLostNodeAndASignalAreNamed() {
        ContainerExit lost = new ContainerExit(-100, "Container released on a *lost* node");

        assertThat(lost.explain("; raise")).isEqualTo("YARN ended its container: Container released on a *lost* node");
        assertThat(lost.mayBeTheNodesFault()).isTrue();
        assertThat(new ContainerExit(137, "pages").explain("; raise"))
                .isEqualTo("its process was ended by signal 9, perhaps for its memory; if so, raise");
    }
}
