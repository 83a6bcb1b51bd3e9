package org.atoll.cli.bgd;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.Checksum;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.Examples;
import org.atoll.trainer.model.Family;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.LibsvmExamples;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.table.TableExamples;
import org.atoll.trainer.table.TableOptions;
import org.jspecify.annotations.Nullable;

/**
 * The files of {@code --test}, which the client reads before the job and again after it. Each reading takes a checksum
 * of the bytes that it parses, so the figures are those of the rows that the job started with, or there are none.
 *
 * @param table null for LIBSVM rows
 */
record TestFiles(List<Scanned> files, @Nullable TableOptions table, TestSet needs) {
    private static final int MAX_LABELS = 100;

    /** A file, and the CRC-32C of what it held. */
    record Scanned(String path, long checksum) {}

    /** The files are read decompressed, and may be too large to be stored so. */
    private static final class FastGzip extends GZIPOutputStream {
        private static final int BUFFER_BYTES = 1 << 16;

        FastGzip(OutputStream out) throws IOException {
            super(out, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    private interface Parser<T> {
        T parse(InputStream in) throws IOException;
    }

    /**
     * Reads every row.
     *
     * @param family null if a label is a class
     * @throws BadInputException if one is bad, or there is none
     */
    static TestFiles scan(List<String> files, @Nullable TableOptions table, @Nullable Family family)
            throws IOException {
        List<Scanned> scanned = new ArrayList<>();
        Map<String, String> labels = new LinkedHashMap<>();
        String indexZero = "";
        boolean hasRows = false;
        boolean hasWeight = false;
        Features features = table == null ? new Features.Range(0, 1) : new NamedFeatures(List.of(), List.of());
        for (String file : files) {
            if (isStream(file)) {
                throw new BadInputException("--test " + file
                        + " is a pipe or a device, and the test rows are read twice. Save it to a file first.");
            }
            Checksum checksum = new CRC32C();
            try (InputStream in = open(file, checksum);
                    Examples row = rows(keptOpen(in), file, features, table)) {
                while (row.next()) {
                    hasRows = true;
                    hasWeight |= row.weight() > 0;
                    if (family != null && row.weight() > 0) {
                        family.check(row);
                    }
                    if (table == null && labels.size() < MAX_LABELS) {
                        labels.computeIfAbsent(row.label(), label -> row.where());
                    }
                    if (indexZero.isEmpty() && row.row().size() > 0) {
                        indexZero = row.where();
                    }
                }
                in.transferTo(OutputStream.nullOutputStream());
            }
            scanned.add(new Scanned(file, checksum.getValue()));
        }
        if (!hasRows) {
            throw Evaluation.noRows(files);
        } else if (!hasWeight) {
            throw new BadInputException("Every row of --test has a --weight of 0, so there is nothing to test on.");
        }
        return new TestFiles(scanned, table, new TestSet(labels, indexZero, table == null ? List.of() : files));
    }

    /**
     * Returns a folder that lists a copy of each file, in order, and that lasts as long as this process. A job can be
     * given that as one input file, however many places the originals are in.
     */
    Path copies() throws IOException {
        Path folder = Files.createTempDirectory("atoll-test-");
        folder.toFile().deleteOnExit();
        for (int i = 0; i < files.size(); i++) {
            Path copy = folder.resolve(String.format(Locale.ROOT, "%07d.gz", i));
            copy.toFile().deleteOnExit();
            Checksum checksum = new CRC32C();
            try (InputStream in = open(files.get(i).path, checksum);
                    OutputStream out = new FastGzip(Files.newOutputStream(copy))) {
                in.transferTo(out);
                requireSame(files.get(i), in, checksum);
            }
        }
        return folder;
    }

    static boolean isStream(String path) {
        File file = new File(path);
        return file.exists() && !file.isFile() && !file.isDirectory();
    }

    /**
     * Tests the model that the job has written.
     *
     * @throws BadInputException if the model or a test file has changed, or cannot be read or scored
     */
    Evaluation evaluate(Scanned modelFile) {
        FittedModel model = readAgain(modelFile, in -> ModelReader.read(in, modelFile.path));
        Evaluation evaluation = new Evaluation(model, Evaluation.Labels.REQUIRED);
        for (Scanned file : files) {
            readAgain(file, in -> {
                evaluation.addAll(rows(in, file.path, model.features(), table), (row, scores) -> {});
                return evaluation;
            });
        }
        return evaluation;
    }

    private static <T> T readAgain(Scanned file, Parser<T> parser) {
        Checksum checksum = new CRC32C();
        try (InputStream in = open(file.path, checksum)) {
            T parsed;
            try {
                parsed = parser.parse(keptOpen(in));
            } catch (BadInputException e) {
                // A change is the likelier cause of a bad row now, and the one to name.
                requireSame(file, in, checksum);
                throw e;
            }
            requireSame(file, in, checksum);
            return parsed;
        } catch (NoSuchFileException | FileNotFoundException e) {
            throw new BadInputException(file.path + " was deleted while the job ran.", e);
        } catch (IOException e) {
            throw new BadInputException("Cannot read " + file.path + " again: " + e.getMessage() + ".", e);
        }
    }

    private static void requireSame(Scanned file, InputStream rest, Checksum checksum) throws IOException {
        rest.transferTo(OutputStream.nullOutputStream());
        if (checksum.getValue() != file.checksum) {
            throw new BadInputException(file.path + " was changed while the job ran.");
        }
    }

    private static InputStream open(String file, Checksum checksum) throws IOException {
        return new CheckedInputStream(DataFiles.open(file), checksum);
    }

    /** A parser closes its stream, and may leave bytes unread that the checksum needs. */
    private static InputStream keptOpen(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public void close() {}
        };
    }

    static Examples rows(InputStream in, String file, Features features, @Nullable TableOptions table)
            throws IOException {
        return table != null && features instanceof NamedFeatures named
                ? new TableExamples(in, file, named, table, List.of(table.label()))
                : new LibsvmExamples(new RowReader(in, file, IndexRange.ANY).allowWideIndices(), features);
    }
}
