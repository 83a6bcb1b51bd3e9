package org.atoll.driver.internal.launch;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import org.atoll.driver.JobEvent;
import org.atoll.tasks.internal.control.Json;

/** Appends to {@code events.jsonl}, a whole line at a time. It uses a plain stream, which an interrupt cannot close. */
public final class EventLog implements Closeable {
    private static final int TAIL_BYTES = 100;

    private final OutputStream out;

    public EventLog(JobFolder folder) throws IOException {
        out = new FileOutputStream(folder.events().toFile(), true);
    }

    /** Tells whether the last event is the job's end. */
    public static boolean isFinished(JobFolder folder) {
        try (RandomAccessFile file = new RandomAccessFile(folder.events().toFile(), "r")) {
            byte[] tail = new byte[(int) Math.min(TAIL_BYTES, file.length())];
            file.seek(file.length() - tail.length);
            file.readFully(tail);
            return new String(tail, StandardCharsets.UTF_8).contains("\"event\":\"job_finished\"");
        } catch (IOException e) {
            return false;
        }
    }

    public void append(JobEvent event) throws IOException {
        out.write((Json.write(event) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
