package org.atoll.trainer.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;

/**
 * A text table's first row that has the wanted names. It is read a line at a time, so that a pipe is never waited on
 * for more than that.
 *
 * @param linesAbove not counting blank ones
 * @param lines how many have been read, up to its end
 */
record CsvHeader(List<String> names, char delimiter, int linesAbove, int lines) {
    private static final int MAX_LINES = 100;
    private static final String DELIMITERS = ",;\t";

    /** Returns the header, or failing that the row that comes closest, which has no names in an empty file. */
    static CsvHeader find(CsvScanner in, String file, Dialect dialect, List<String> wanted) throws IOException {
        CsvHeader closest = new CsvHeader(List.of(), ',', 0, 0);
        List<String> lines = new ArrayList<>();
        // Where the row began, if its quotes have not been closed.
        int open = -1;
        for (String line = in.readLine(); line != null; line = lines.size() < MAX_LINES ? in.readLine() : null) {
            lines.add(line);
            int last = lines.size() - 1;
            boolean odd = line.chars().filter(c -> c == '"').count() % 2 == 1;
            // A title may have a lone quote, so each line is also tried by itself.
            for (int first : open >= 0 ? List.of(open, last) : List.of(last)) {
                List<CsvHeader> readings = readings(lines, first, dialect);
                List<CsvHeader> whole =
                        readings.stream().filter(each -> each.hasAll(wanted)).toList();
                if (whole.stream().map(CsvHeader::names).distinct().count() > 1) {
                    throw new BadInputException(file + ", line " + (first + 1) + ", " + Excerpt.of(lines.get(first))
                            + ": the header can be cut into columns in two ways. Give --delimiter.");
                } else if (!whole.isEmpty()) {
                    return whole.get(0);
                }
                for (CsvHeader reading : readings) {
                    closest = reading.closeness(wanted) > closest.closeness(wanted) ? reading : closest;
                }
            }
            open = !odd ? open : open < 0 ? last : -1;
        }
        if (closest.names.isEmpty() && !lines.stream().allMatch(String::isBlank)) {
            throw new BadInputException(file + " has no header that can be read. Check its quotes, and --encoding.");
        }
        return closest;
    }

    /** Returns the rows that the lines from the first one on make, under each delimiter. */
    private static List<CsvHeader> readings(List<String> lines, int first, Dialect dialect) {
        String text = String.join("\n", lines.subList(first, lines.size()));
        int above = (int)
                lines.stream().limit(first).filter(line -> !line.isBlank()).count();
        return (dialect.delimiter().isEmpty() ? DELIMITERS : dialect.delimiter())
                .chars()
                .mapToObj(c -> new CsvHeader(cells(text, dialect.format((char) c)), (char) c, above, lines.size()))
                .toList();
    }

    private static List<String> cells(String text, CSVFormat format) {
        try (CSVParser parser = CSVParser.parse(text, format)) {
            List<CSVRecord> rows = parser.getRecords();
            return rows.size() != 1 || text.isBlank()
                    ? List.of()
                    : rows.get(0).stream().map(CsvHeader::name).toList();
        } catch (IOException | UncheckedIOException e) {
            // Its quotes do not fit this delimiter.
            return List.of();
        }
    }

    /** Files get joined, so any line may have a byte-order mark. A wrapped name is the same with any line ends. */
    static String name(String cell) {
        return cell.replace("\ufeff", "").replace("\r\n", "\n").strip();
    }

    private boolean hasAll(List<String> wanted) {
        return new HashSet<>(Table.speltAs(wanted, names)).containsAll(wanted) && !names.isEmpty();
    }

    private long closeness(List<String> wanted) {
        Set<String> own = new HashSet<>(names);
        return wanted.stream().filter(own::contains).count() * Integer.MAX_VALUE + Math.min(2, own.size());
    }
}
