package org.atoll.cli.options;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.table.DateFormat;
import org.atoll.trainer.table.Dialect;
import picocli.CommandLine.Option;

/** What a text table does not say of itself, as a picocli {@code @Mixin}. */
public final class DialectOptions {
    @Option(
            names = "--delimiter",
            paramLabel = "C",
            description = "A table's delimiter, or 'tab' (default: the header's comma, semicolon or tab).")
    private String delimiter = "";

    @Option(names = "--decimal-comma", description = "A table's numbers are written as 1,5.")
    private boolean decimalComma;

    @Option(names = "--backslash-escapes", description = "A quote inside quotes is \\\", as Spark writes it.")
    private boolean backslashEscapes;

    @Option(names = "--encoding", paramLabel = "NAME", description = "That of a table's text (default: UTF-8).")
    private Charset encoding = StandardCharsets.UTF_8;

    @Option(
            names = "--missing",
            paramLabel = "WORD",
            split = ",",
            description = "What stands for a missing cell, beside NA, NULL and the other usual words.")
    private List<String> missingWords = new ArrayList<>();

    @Option(names = "--date-format", paramLabel = "PATTERN", description = "How dates are written, as in d/M/yyyy.")
    private String dateFormat = "";

    public Dialect dialect() {
        if (!dateFormat.isEmpty()) {
            DateFormat.check(dateFormat);
        }
        String separator = List.of("tab", "\\t").contains(delimiter) ? "\t" : delimiter;
        if (separator.length() > 1 || (!separator.isEmpty() && "\"\\\r\n".contains(separator))) {
            throw new BadInputException("--delimiter must be 'tab' or one character, and no quote or backslash.");
        }
        return new Dialect(
                separator,
                decimalComma,
                backslashEscapes,
                encoding.name(),
                missingWords.stream().map(String::strip).distinct().sorted().toList(),
                dateFormat);
    }
}
