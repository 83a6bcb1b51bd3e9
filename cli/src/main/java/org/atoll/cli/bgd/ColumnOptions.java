package org.atoll.cli.bgd;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.atoll.cli.options.DialectOptions;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.table.Dialect;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.TableOptions.Scaling;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that make {@code bgd}'s input a table, as a picocli {@code @Mixin}. */
final class ColumnOptions {
    @Option(
            names = "--label",
            paramLabel = "COLUMN",
            description = "The column to predict. With this, the input is a CSV, TSV or Parquet table.")
    private String label = "";

    @Option(names = "--weight", paramLabel = "COLUMN", description = "The column of the rows' weights.")
    private String weight = "";

    @Option(
            names = "--offset",
            paramLabel = "COLUMN",
            description = "A column that is added to the score, such as the logarithm of an exposure.")
    private String offset = "";

    @Option(names = "--id", paramLabel = "COLUMN", description = "A column that predict is to keep, and no feature.")
    private String id = "";

    @Option(
            names = "--fold-by",
            paramLabel = "COLUMN",
            description = "Keeps the rows that share a value of this column in one fold. It is no feature.")
    private String foldBy = "";

    @Option(names = "--ignore", paramLabel = "COLUMN", description = "Columns to leave out, with commas. Repeatable.")
    private List<String> ignored = new ArrayList<>();

    @Option(
            names = "--categorical",
            paramLabel = "COLUMN",
            description = "Columns of levels, though they hold numbers.")
    private List<String> categorical = new ArrayList<>();

    @Option(
            names = "--numeric",
            paramLabel = "COLUMN",
            description = "Columns of numbers, though they have leading zeros.")
    private List<String> numeric = new ArrayList<>();

    @Option(names = "--standardize", description = "Scales numeric columns to a mean of 0 and a deviation of 1.")
    private boolean standardize;

    @Mixin
    private DialectOptions dialect;

    /** Returns null for LIBSVM text. A penalty that the user has named applies to the columns in their own units. */
    @Nullable
    TableOptions table(List<String> inputs, boolean namesPenalty) {
        Scaling usual = namesPenalty || label.isBlank() ? Scaling.NONE : Scaling.SMALL_UNITS;
        TableOptions table = new TableOptions(
                label.strip(),
                weight.strip(),
                id.strip(),
                names(ignored),
                names(categorical),
                names(numeric),
                standardize ? Scaling.STANDARD : usual,
                dialect.dialect(),
                foldBy.strip(),
                offset.strip());
        if (!table.label().isEmpty()) {
            table.check();
            return table;
        }
        if (!table.foldBy().isEmpty()) {
            throw new BadInputException("--fold-by names a column of a table, and LIBSVM rows have none."
                    + " For a table, give --label COLUMN. For LIBSVM rows, hold out a file with --validate.");
        }
        if (!table.offset().isEmpty()) {
            throw new BadInputException("--offset names a column of a table, and LIBSVM rows have none."
                    + " Write the rows as a table, and give --label COLUMN.");
        }
        if (!table.equals(new TableOptions("", "", "", Dialect.DEFAULT))
                || inputs.stream()
                        .anyMatch(input -> input.toLowerCase(Locale.ROOT).endsWith(".parquet"))) {
            throw new BadInputException(
                    "A table, and the options for one, need --label COLUMN: the column to predict.");
        }
        return null;
    }

    /** A name that holds a comma is quoted, as in the file. */
    private static List<String> names(List<String> lists) {
        List<String> names = new ArrayList<>();
        for (String list : lists) {
            try (CSVParser parser = CSVParser.parse(list + "\n", CSVFormat.RFC4180)) {
                parser.forEach(row -> row.forEach(name -> names.add(name.strip())));
            } catch (IOException | UncheckedIOException e) {
                throw new BadInputException("The quotes in the list of columns " + list + " do not match.", e);
            }
        }
        return names.stream().distinct().toList();
    }
}
