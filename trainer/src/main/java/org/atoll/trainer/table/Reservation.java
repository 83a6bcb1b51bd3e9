package org.atoll.trainer.table;

import java.util.function.LongConsumer;

/** The memory that one reading of a shard has declared, so that it can be given back if that reading is dropped. */
public final class Reservation implements LongConsumer {
    private final LongConsumer memory;
    private long bytes;

    public Reservation(LongConsumer memory) {
        this.memory = memory;
    }

    @Override
    public void accept(long more) {
        bytes += more;
        memory.accept(more);
    }

    long bytes() {
        return bytes;
    }

    public void cancel() {
        accept(-bytes);
    }
}
