package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Comparator;

/** Names a row or a cell. The line's number is apart, since a shard learns only later how many lines are above it. */
record Location(String before, long line, String after) {
    static final Comparator<Location> ORDER = Comparator.comparing(Location::before)
            .thenComparingLong(Location::line)
            .thenComparing(Location::after);

    Location lowerBy(long lines) {
        return new Location(before, line + lines, after);
    }

    void writeTo(DataOutput out) throws IOException {
        out.writeUTF(before);
        out.writeLong(line);
        out.writeUTF(after);
    }

    static Location readFrom(DataInput in) throws IOException {
        return new Location(in.readUTF(), in.readLong(), in.readUTF());
    }

    @Override
    public String toString() {
        return before + line + after;
    }
}
