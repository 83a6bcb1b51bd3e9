package org.atoll.tasks.internal.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.BiConsumer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;

/** The records that Hadoop's {@code TextInputFormat} would give, without the wait for a Hadoop job's configuration. */
final class TextRecords {
    private TextRecords() {}

    @SuppressWarnings("unchecked") // Only the caller knows the key and value types that it expects.
    static <K, V> void read(InputStream lines, long firstOffset, BiConsumer<K, V> records) throws IOException {
        LineReader reader = new LineReader(lines);
        Text line = new Text();
        long position = firstOffset;
        for (int length = reader.readLine(line); length > 0; length = reader.readLine(line)) {
            if (position == 0 && line.toString().startsWith("\ufeff")) {
                line.set(line.toString().substring(1));
            }
            // Hadoop reuses both objects, so a consumer that kept them would end up with empty rows.
            records.accept((K) new LongWritable(position), (V) new Text(line));
            position += length;
        }
    }
}
