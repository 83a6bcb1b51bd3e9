package org.atoll.driver.internal.reef;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

/** It is in this module, which has the trainer's classes as well as the driver's. */
class CompilerHintsTest {
    @Test
    void eachHintNamesAMethodThatExists() throws ClassNotFoundException {
        for (String hint : CompilerHints.NOT_INLINED) {
            String[] parts = hint.split("::");
            assertThat(Class.forName(parts[0]).getDeclaredMethods())
                    .as(hint)
                    .extracting(Method::getName)
                    .contains(parts[1]);
        }
    }
}
