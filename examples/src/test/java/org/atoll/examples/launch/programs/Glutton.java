package org.atoll.examples.launch.programs;

import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.reef.task.Task;

/** Fills the heap. */
public final class Glutton implements Task {
    @Inject
    Glutton() {}

    @Override
    public byte[] call(byte[] memento) {
        List<byte[]> hoard = new ArrayList<>();
        while (hoard.size() < Integer.MAX_VALUE) {
            hoard.add(new byte[1 << 20]);
        }
        return hoard.get(0);
    }
}
