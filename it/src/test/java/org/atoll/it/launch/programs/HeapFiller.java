package org.atoll.it.launch.programs;

import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.task.Task;

/** Fills the heap. */
public final class HeapFiller implements Task {
    @Inject
    HeapFiller() {}

    @Override
    public byte[] call(byte[] memento) {
        List<byte[]> blocks = new ArrayList<>();
        while (blocks.size() < Integer.MAX_VALUE) {
            blocks.add(new byte[1 << 20]);
        }
        return blocks.get(0);
    }
}
