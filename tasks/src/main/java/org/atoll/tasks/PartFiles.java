package org.atoll.tasks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * Output from every member of a program on {@code Elastic}: numbered files, such as one for each shard or partition,
 * that take effect with their step. Every task of the job has it injected.
 *
 * <pre>{@code
 * elastic.run(step -> {
 *     for (Shard shard : shards.current()) {
 *         parts.writeLines(folder, shard.number(), scoresOf(shard));
 *     }
 *     return false;
 * });
 * parts.commit();
 * }</pre>
 *
 * <p>A folder gets the parts of the last step that wrote to it, from the one run of that step that counted.
 */
public interface PartFiles {
    /**
     * Writes a part, which {@link #commit} names {@code part-00007} if its number is 7. It is called inside a step,
     * from any thread. The content is asked for exactly once, and is discarded if the step is only being checked.
     * It must close the stream, which shows that no writer around it still holds some of the part.
     *
     * @param folder an absolute path that all workers share, or a Hadoop path with a scheme
     * @param number not negative, and written only once in the step, by one member
     * @throws BadInputException if the folder is another job's, is in the input, or held anything before
     */
    void write(String folder, int number, DataFiles.Content content) throws IOException;

    /** Writes a part of text in UTF-8, as {@link #write} does, with a line feed after each line. */
    default void writeLines(String folder, int number, Iterable<? extends CharSequence> lines) throws IOException {
        write(folder, number, out -> {
            for (CharSequence line : lines) {
                out.write((line + "\n").getBytes(StandardCharsets.UTF_8));
            }
            out.close();
        });
    }

    /**
     * Gives the parts their names, and adds an empty {@code _SUCCESS}, in each folder that has been written to since
     * the last commit. All members call it, outside any step. A task that returns without it fails the job.
     *
     * @throws BadInputException if another job has taken a folder, or parts have been deleted from it
     */
    void commit() throws Exception;
}
