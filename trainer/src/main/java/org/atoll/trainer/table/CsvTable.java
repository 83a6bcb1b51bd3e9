package org.atoll.trainer.table;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;

/** A table of text, with commas, semicolons or tabs between its cells. */
final class CsvTable extends Table {
    private static final Pattern DECIMAL_COMMA = Pattern.compile(
            "\\(?[-+]?\\p{Sc}?\\h*-?(\\d*|\\d{1,3}(\\.\\d{3})+),\\d+([eE][-+]?\\d+)?\\h*[%\\p{Sc}]?\\)?");

    private final Dialect dialect;
    private final LimitedReader limited;
    private final CsvHeader header;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;
    private String[] cells = {};
    private long line = 1;
    private long repeatedHeaders;
    private boolean keepsEmptyRows;
    private boolean isBlankLine;

    CsvTable(InputStream content, String file, Dialect dialect, List<String> wanted) throws IOException {
        super(file);
        this.dialect = dialect;
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(content)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = Charset.forName(Objects.requireNonNullElse(bytes.getBOMCharsetName(), dialect.encoding()));
        limited = new LimitedReader(new InputStreamReader(bytes, charset), this::where);
        BufferedReader text = new BufferedReader(limited);
        header = CsvHeader.find(text, file, dialect, wanted);
        parser = CSVParser.parse(
                new QuoteMarker(text),
                dialect.format(header.delimiter())
                        .builder()
                        .setQuoteMode(QuoteMode.ALL_NON_NULL)
                        .get());
        records = parser.iterator();
    }

    @Override
    List<String> columns() {
        return header.names();
    }

    @Override
    boolean next() throws IOException {
        while (readRecord()) {
            if (isHeader()) {
                repeatedHeaders++;
            } else if (!Arrays.stream(cells).allMatch(String::isBlank)) {
                checkLength();
                checkInchMarks();
                return true;
            } else if (keepsEmptyRows && !isBlankLine) {
                cells = Collections.nCopies(columns().size(), "").toArray(String[]::new);
                return true;
            }
        }
        return false;
    }

    @Override
    void keepEmptyRows() {
        keepsEmptyRows = true;
    }

    @Override
    boolean isEmptyRow() {
        return keepsEmptyRows && Arrays.stream(cells).allMatch(String::isBlank);
    }

    @Override
    String text(int column) {
        return cells[column].replace(QuoteMarker.MARK, "");
    }

    @Override
    boolean isQuoted(int column) {
        return cells[column].startsWith(QuoteMarker.MARK);
    }

    @Override
    String respell(int column, String cell) {
        if (cell.indexOf('\ufffd') >= 0) {
            throw refusal(column, "this is not " + dialect.encoding() + " text. Give --encoding, such as windows-1252");
        } else if (dialect.decimalComma() && DECIMAL_COMMA.matcher(cell).matches()) {
            // Further zeros tell the decimals of an amount in euros from thousands.
            return cell.replace(".", "").replaceFirst(",(\\d+)", cell.contains("€") ? ".$1" + "000" : ".$1");
        } else if (dialect.decimalComma() && cell.contains(".") && !Double.isNaN(Cells.number(cell))) {
            throw refusal(column, "under --decimal-comma, a point may mark thousands or decimals. Write it otherwise");
        }
        return cell.indexOf('\r') < 0 ? cell : cell.replace("\r\n", "\n");
    }

    @Override
    String where() {
        return file + ", line " + line;
    }

    @Override
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (header.linesAbove() > 0) {
            notes.add(file + ": the header is in line " + header.lines() + ", and what is above it was skipped");
        }
        if (repeatedHeaders > 0) {
            notes.add(file + ": " + repeatedHeaders + " repeats of the header were skipped");
        }
        return notes;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    private boolean readRecord() throws IOException {
        limited.startRow();
        line = header.lines() + parser.getCurrentLineNumber() + 1;
        try {
            boolean more = records.hasNext();
            if (more) {
                cells = records.next().values();
                // The quote mode gives null for an empty cell with no quotes.
                isBlankLine = cells.length == 1 && cells[0] == null;
                Arrays.setAll(cells, i -> Objects.requireNonNullElse(cells[i], ""));
            }
            return more;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw new BadInputException(
                        where() + ": a quote is never closed, or text follows it. Double a quote inside quotes; or, if"
                                + " a backslash comes before it as in Spark's files, give --backslash-escapes.",
                        e);
            }
            throw new IOException(e);
        }
    }

    private boolean isHeader() {
        boolean same = cells.length == columns().size();
        for (int i = 0; same && i < cells.length; i++) {
            // After a byte-order mark, a quote is no longer at the start of its cell.
            String name = CsvHeader.name(cells[i]);
            same = name.equals(columns().get(i))
                    || (i == 0 && name.equals('"' + columns().get(0) + '"'));
        }
        return same;
    }

    /** Those who write tabs often do not quote, and two inch marks then make one cell of all the rows between them. */
    private void checkInchMarks() {
        for (int column = 0; header.delimiter() == '\t' && column < cells.length; column++) {
            String cell = cells[column];
            long lineEnds = cell.indexOf('\n') < 0
                    ? 0
                    : cell.chars().filter(c -> c == '\n').count();
            if (lineEnds > 0
                    && cell.chars().filter(c -> c == '\t').count() >= lineEnds * Math.max(1, cells.length - 1)) {
                throw refusal(
                        column,
                        "its quotes enclose whole rows. Quote a cell that begins with a quote, and double that");
            }
        }
    }

    private void checkLength() {
        int wanted = columns().size();
        if (cells.length != wanted) {
            throw new BadInputException(where() + ", column " + (Math.min(cells.length, wanted) + 1) + ", "
                    + Excerpt.of(String.join(String.valueOf(header.delimiter()), cells)) + ": the row has "
                    + cells.length + " cells, and the header " + wanted + ". Give every row a cell for each column, and"
                    + " quote one that holds the delimiter; or see --delimiter and --backslash-escapes.");
        }
    }
}
