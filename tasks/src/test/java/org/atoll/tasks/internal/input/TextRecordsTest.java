package org.atoll.tasks.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextRecordsTest {
    @Test
    void aConsumerMayKeepTheRecords() throws IOException {
        List<Object> kept = new ArrayList<>();
        TextRecords.read(
                new ByteArrayInputStream("one\ntwo\n".getBytes(StandardCharsets.UTF_8)),
                0,
                (offset, line) -> kept.addAll(List.of(offset, line)));

        assertThat(kept).map(Object::toString).containsExactly("0", "one", "4", "two");
    }
}
